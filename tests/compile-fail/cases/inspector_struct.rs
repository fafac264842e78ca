use sanuki::prelude::*;

#[derive(Clone, Default)]
pub struct Key;

#[behaviour]
pub struct Door {
    #[inspector]
    key: Key,
}

fn main() {}
