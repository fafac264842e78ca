use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced]
    key: Option<i32>,
}

fn main() {}
