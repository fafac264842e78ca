use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    #[synced]
    uses: usize,
}

fn main() {}
