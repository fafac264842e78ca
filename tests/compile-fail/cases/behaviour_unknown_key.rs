use sanuki::prelude::*;

#[behaviour(poled)]
pub struct Door;

fn main() {}
