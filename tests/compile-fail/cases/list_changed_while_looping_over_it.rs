use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    codes: Vec<i32>,
}

#[methods]
impl Door {
    pub fn open(&mut self) {
        for code in &self.codes {
            self.codes.push(*code);
        }
    }
}

fn main() {}
