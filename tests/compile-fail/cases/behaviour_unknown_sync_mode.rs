use sanuki::prelude::*;

#[behaviour(sync = continous)]
pub struct Door;

fn main() {}
