use sanuki::prelude::*;

#[external]
pub struct Light;

fn main() {}
