//! A copy of a behaviour's synced fields, set aside.

use crate::{Class, ComponentId, Open, SyncedField, Write};

impl<B: Write, C: Class, V> Open<B, C, V> {
    /// Copies aside every synced field of this behaviour, those of its subclass too.
    pub fn keep_synced_fields(&mut self) {
        let (client, id) = (self.client.get(), ComponentId(self.id));
        let fields = client.scene[id].class.synced_fields();
        let load =
            |field: &SyncedField| client.unnoticed_field(id, field.level, field.index).data.load();
        let values = fields.iter().map(load).collect();
        client.kept_fields.insert(id, values);
    }

    /// Copies them back, and runs no change callback. It is a fault if none were kept.
    #[track_caller]
    pub fn restore_synced_fields(&mut self) {
        let (client, id) = (self.client.get(), ComponentId(self.id));
        let values = client.kept_fields.get(&id).cloned();
        let values = values.expect("restored synced fields that were never kept");
        for (field, value) in client.scene[id].class.synced_fields().iter().zip(&*values) {
            client.unnoticed_field(id, field.level, field.index).data.store(value);
        }
    }
}
