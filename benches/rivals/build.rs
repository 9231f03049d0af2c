//! Builds the driver against Debian's `librecast-dev`.

fn main() {
    cc::Build::new()
        .cpp(true)
        .opt_level(3)
        .include("/usr/include/recastnavigation")
        .file("src/driver.cpp")
        .compile("driver");
    for library in ["Recast", "Detour", "DetourCrowd"] {
        println!("cargo::rustc-link-lib={library}");
    }
    println!("cargo::rerun-if-changed=src/driver.cpp");
}
