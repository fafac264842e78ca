use sanuki::prelude::*;

#[behaviour]
pub struct Door(bool);

fn main() {}
