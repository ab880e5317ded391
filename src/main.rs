fn main() -> std::process::ExitCode {
    ocularium::main()
}
