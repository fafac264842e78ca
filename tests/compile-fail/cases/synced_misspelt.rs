use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[syncd]
    open: bool,
}

fn main() {}
