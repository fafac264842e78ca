use sanuki::prelude::*;

#[behaviour]
pub struct Door;

#[methods]
impl Door {
    pub async fn open(&mut self) {}
}

fn main() {}
