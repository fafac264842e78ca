//! The verifier's source is embedded as a folder, which cargo does not otherwise watch.

fn main() {
    println!("cargo::rerun-if-changed=verifier");
}
