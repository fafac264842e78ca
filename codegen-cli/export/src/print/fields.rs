//! Fields, with the attributes that Udon, Unity and TSMP read.

use super::members::Access;
use super::writer::Writer;
use super::{Site, quote};
use crate::ir::{Field, Literal, Op, Type};
use crate::program::docs;
use sanuki_schema::{Direction, Interpolation, Source, TransSync};

impl Site<'_, '_, '_> {
    pub(super) fn field(&self, out: &mut Writer, id: usize, is_first_leaf: bool) {
        let (naming, field) = (self.naming, &self.naming.module.fields[id]);
        let (member, class) =
            (&naming.members.fields[id], &naming.program.sources.declaration(field.class).class);
        let declared = field.source.map(|position| &class.fields[position]);
        let text = field
            .source
            .and_then(|position| class.item.fields.iter().nth(position))
            .filter(|_| is_first_leaf)
            .map(|field| docs(&field.attrs))
            .unwrap_or_default();

        let mut attributes = Vec::new();
        let source = declared.map_or(Source::Code, |field| field.source);
        if source == Source::Pool {
            attributes
                .push(self.named(&naming.types.wire_pool).replace("WirePoolAttribute", "WirePool"));
        }
        match (source, member.access) {
            (Source::Code, Access::Public) => {
                attributes.push(self.attribute("System.NonSerialized"))
            }
            (Source::Code, _) | (_, Access::Public) => {}
            _ => attributes.push(self.attribute("UnityEngine.SerializeField")),
        }
        if let Some(synced) = declared.and_then(|field| field.synced.as_ref()) {
            let mode = synced.interpolation.map(|curve| {
                format!(
                    "({}.{})",
                    self.named("UdonSharp.UdonSyncMode"),
                    if curve == Interpolation::Linear { "Linear" } else { "Smooth" }
                )
            });
            attributes.push(self.attribute("UdonSharp.UdonSynced") + &mode.unwrap_or_default());
        }
        let property = naming.members.properties.get(&id);
        attributes.extend(property.map(|property| {
            format!("{}(nameof({property}))", self.attribute("UdonSharp.FieldChangeCallback"))
        }));
        attributes.extend(
            declared
                .and_then(|declared| declared.transmitted.as_ref())
                .map(|sent| self.trans_sync(field, &sent.table)),
        );

        if !text.is_empty() {
            out.gap();
        }
        match source {
            Source::Inspector if !text.is_empty() => out.line(&format!(
                "[{}({})]",
                self.attribute("UnityEngine.Tooltip"),
                self.sentence(&text)
            )),
            _ => out.docs(&text),
        }
        let attributes = if attributes.is_empty() {
            String::new()
        } else {
            format!("[{}] ", attributes.join(", "))
        };
        let (ty, name) = (self.ty(field.ty), &member.name);
        let initial = field
            .initial
            .as_ref()
            .map(|initial| format!(" = {}", self.converted(initial)))
            .unwrap_or_default();
        out.line(&format!("{attributes}{} {ty} {name}{initial};", member.access.keyword()));

        if let (Some(property), Some(callback)) = (property, field.on_change) {
            out.gap();
            out.open(&format!("private {ty} {property}"));
            out.line(&format!("get {{ return {name}; }}"));
            out.line(&format!(
                "set {{ {name} = value; {}(); }}",
                naming.members.methods[callback.0].name
            ));
            out.close("");
        }
        if !text.is_empty() || property.is_some() {
            out.gap();
        }
    }

    /// The key is always stated, since C#'s name for the field is not the one that is hashed.
    fn trans_sync(&self, field: &Field, options: &TransSync) -> String {
        let (module, members) = (self.naming.module, &self.naming.members);
        let mut arguments = vec![quote(&options.key)];
        let direction = match options.direction {
            Direction::Both => None,
            Direction::Send => Some("SendOnly"),
            Direction::Receive => Some("ReceiveOnly"),
        };
        arguments.extend(direction.map(|direction| {
            format!("Direction = {}.{direction}", self.named("K13A.TSMP.NetworkSyncDirection"))
        }));
        arguments.extend((options.priority != 0).then(|| {
            format!(
                "Priority = {}",
                self.expr(&crate::ir::Expr::int(options.priority.into(), Type::INT))
            )
        }));
        arguments.extend((!options.send_on_change).then(|| "SendOnChange = false".to_owned()));
        let seconds =
            Op::Literal(Literal::Float((f64::from(options.min_interval_ms) / 1e3).to_bits()))
                .leaf(Type::of(crate::ir::Base::Float));
        arguments.extend(
            (options.min_interval_ms > 0)
                .then(|| format!("MinSendInterval = {}", self.expr(&seconds))),
        );
        let switch = options.enabled_by.as_ref().and_then(|(name, _)| {
            module.fields.iter().position(|own| own.class == field.class && own.name == *name)
        });
        arguments.extend(
            switch.map(|switch| format!("EnabledBy = nameof({})", members.fields[switch].name)),
        );
        let sent = module.handlers.iter().find(|&&id| {
            Some(&module[id].host) == self.host
                && Some(&module[id].name) == options.on_sent.as_ref()
        });
        arguments.extend(
            sent.map(|sent| format!("SentEvent = nameof({})", members.methods[sent.0].name)),
        );
        format!("{}({})", self.attribute("K13A.TSMP.TransSync"), arguments.join(", "))
    }
}
