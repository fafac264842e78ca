use sanuki::prelude::*;

#[behaviour]
pub struct Door {
    label: String,
}

#[methods]
impl Door {
    #[hook]
    fn label(&self) -> &str {
        &self.label
    }
}

fn main() {}
