use sanuki::prelude::*;

#[behaviour]
pub enum Door {
    Open,
}

fn main() {}
