//! Lists and dictionaries. They live on one client, for as long as it does.

use super::DataToken;
use crate::{TsUdonBehaviour, UdonBehaviour, external};
use sanuki_core::{Class, Client, Link};
use std::sync::Arc;

pub(super) type Items = Vec<DataToken>;
pub(super) type Entries = Vec<(DataToken, DataToken)>;

const FOREIGN: &str = "this container was made on another client";

/// A list of tokens.
#[external(name = "VRC.SDK3.Data.DataList", kind = handle)]
pub struct DataList;

/// A dictionary of tokens. Keys of different kinds are different keys, as 1 and 1.0 are.
#[external(name = "VRC.SDK3.Data.DataDictionary", kind = handle)]
pub struct DataDictionary;

/// A handle's lowest bit tells its kind, so that a number means one kind on every client's tape.
pub(super) fn make<C: Class>(client: &mut Client, contents: impl Send + Sync + 'static) -> Link<C> {
    let place = client.device.containers.len() as u32;
    client.device.containers.push(Arc::new(contents));
    Link::from_id(2 * place + u32::from(C::NAME == DataDictionary::NAME))
}

pub(super) fn contents<T: 'static, C: Class>(client: &Client, link: Link<C>) -> &T {
    let held = client.device.containers.get(link.target() as usize / 2);
    held.and_then(|held| held.downcast_ref()).expect(FOREIGN)
}

fn contents_mut<T: 'static, C: Class>(client: &mut Client, link: Link<C>) -> &mut T {
    let held = client.device.containers.get_mut(link.target() as usize / 2);
    held.and_then(|held| Arc::get_mut(held)?.downcast_mut()).expect(FOREIGN)
}

fn items(list: Link<DataList>, client: &mut Client) -> &mut Items {
    contents_mut(client, list)
}

fn entries(dictionary: Link<DataDictionary>, client: &mut Client) -> &mut Entries {
    contents_mut(client, dictionary)
}

/// Makes lists and dictionaries.
#[external(extension = Containers)]
impl UdonBehaviour {
    /// An empty list.
    #[member(static_of = "VRC.SDK3.Data.DataList", constructor)]
    pub fn new_data_list(&mut self) -> Link<DataList> {
        make(self.client_mut(), Items::new())
    }

    /// An empty dictionary.
    #[member(static_of = "VRC.SDK3.Data.DataDictionary", constructor)]
    pub fn new_data_dictionary(&mut self) -> Link<DataDictionary> {
        make(self.client_mut(), Entries::new())
    }
}

#[external]
impl DataList {
    /// How many items it has.
    #[member(property = "Count")]
    pub fn count(&self) -> i32 {
        contents::<Items, _>(self.client(), self.this()).len() as i32
    }

    /// An item, if it has that many.
    #[member(method = "TryGetValue", out)]
    pub fn get(&self, index: i32) -> Option<DataToken> {
        contents::<Items, _>(self.client(), self.this()).get(index as usize).cloned()
    }

    /// Replaces an item, and returns whether there is one.
    #[member(method = "SetValue")]
    pub fn set(&mut self, index: i32, value: DataToken) -> bool {
        items(self.this(), self.client_mut())
            .get_mut(index as usize)
            .map(|item| *item = value)
            .is_some()
    }

    /// Appends an item.
    #[member(method = "Add")]
    pub fn add(&mut self, value: DataToken) {
        items(self.this(), self.client_mut()).push(value);
    }

    /// Removes an item, which must exist.
    #[member(method = "RemoveAt")]
    pub fn remove_at(&mut self, index: i32) {
        items(self.this(), self.client_mut()).remove(index as usize);
    }

    /// Removes them all.
    #[member(method = "Clear")]
    pub fn clear(&mut self) {
        items(self.this(), self.client_mut()).clear();
    }
}

#[external]
impl DataDictionary {
    /// How many keys it has.
    #[member(property = "Count")]
    pub fn count(&self) -> i32 {
        contents::<Entries, _>(self.client(), self.this()).len() as i32
    }

    /// A key's value, if it has one.
    #[member(method = "TryGetValue", out)]
    pub fn get(&self, key: DataToken) -> Option<DataToken> {
        let mut entries = contents::<Entries, _>(self.client(), self.this()).iter();
        entries.find(|(own, _)| own.held == key.held).map(|(_, value)| value.clone())
    }

    /// Gives a key a value, whether or not it has one.
    #[member(method = "SetValue")]
    pub fn set(&mut self, key: DataToken, value: DataToken) {
        let entries = entries(self.this(), self.client_mut());
        match entries.iter_mut().find(|(own, _)| own.held == key.held) {
            Some(entry) => entry.1 = value,
            None => entries.push((key, value)),
        }
    }

    /// Removes a key, and returns whether it was there.
    #[member(method = "Remove")]
    pub fn remove(&mut self, key: DataToken) -> bool {
        entries(self.this(), self.client_mut())
            .extract_if(.., |(own, _)| own.held == key.held)
            .count()
            > 0
    }

    /// Removes them all.
    #[member(method = "Clear")]
    pub fn clear(&mut self) {
        entries(self.this(), self.client_mut()).clear();
    }

    /// Its keys, in an order that nothing should rely on.
    #[member(method = "GetKeys")]
    pub fn keys(&mut self) -> Link<DataList> {
        let keys: Items =
            entries(self.this(), self.client_mut()).iter().map(|(key, _)| key.clone()).collect();
        make(self.client_mut(), keys)
    }
}
