fn main() -> std::process::ExitCode {
    // OpenXR's loader would print its own errors at each look for a runtime, and ours say the same once.
    if std::env::var_os("XR_LOADER_DEBUG").is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("XR_LOADER_DEBUG", "none") };
    }
    ocularium::main()
}
