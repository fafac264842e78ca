use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced]
    codes: Vec<Vec<i32>>,
}

fn main() {}
