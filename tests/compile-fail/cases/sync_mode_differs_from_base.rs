use sanuki::prelude::*;

#[behaviour(extends = Timer, sync = continuous)]
pub struct Door;

fn main() {}
