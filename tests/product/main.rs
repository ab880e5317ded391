//! The real binary, as its users run it. One test binary keeps the build quick.

mod cave;
mod clinic;
mod dome;
mod drops;
mod export;
mod faces;
mod files;
mod headset;
mod kiosk;
mod movements;
mod near;
mod nystagmus;
mod pictures;
mod references;
mod released;
mod speech;
mod squint;
mod support;
mod window;
