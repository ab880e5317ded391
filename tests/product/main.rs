//! The real binary, as its users run it. One test binary keeps the build quick.

mod clinic;
mod export;
mod files;
mod headset;
mod movements;
mod near;
mod pictures;
mod support;
mod window;
