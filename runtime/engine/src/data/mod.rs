//! Udon's data containers, and JSON.

mod containers;
mod json;
mod token;

pub use containers::{Containers, DataDictionary, DataList, TsDataDictionary, TsDataList};
pub use json::{Json, JsonExportType};
pub use token::{DataToken, TokenType};
