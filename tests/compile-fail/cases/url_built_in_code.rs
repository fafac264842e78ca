use sanuki::prelude::*;

pub fn address() -> Url {
    Url { text: "https://example.com".to_string() }
}

fn main() {}
