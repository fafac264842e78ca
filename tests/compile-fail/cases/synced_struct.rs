use sanuki::prelude::*;

#[derive(Clone, Default)]
pub struct Key;

#[behaviour]
pub struct Door {
    #[synced]
    key: Key,
}

fn main() {}
