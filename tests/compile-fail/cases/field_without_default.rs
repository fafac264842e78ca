use sanuki::prelude::*;

#[derive(Clone)]
pub struct Key;

#[behaviour]
pub struct Door {
    pub key: Key,
}

fn main() {}
