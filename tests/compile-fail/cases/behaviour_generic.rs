use sanuki::prelude::*;

#[behaviour]
pub struct Door<K> {
    key: K,
}

#[methods]
impl Door {}

fn main() {}
