use sanuki::prelude::*;

#[behaviour]
pub struct Hinge;

#[behaviour]
pub struct Door {
    #[wire_pool]
    hinge: Link<Hinge>,
}

fn main() {}
