use crate::Probe;
use sanuki::prelude::*;
use sanuki_tests::stage;

fn on_a_client(test: impl FnOnce(&mut sanuki::ShadowMut<'_, Probe>)) {
    let (mut sim, probe, [ann]) = stage::<Probe, 1>(Options::plain());
    sim.call(ann, probe, test);
}

#[test]
fn a_container_in_a_token_is_shared_and_keys_of_different_kinds_differ() {
    on_a_client(|it| {
        let (list, table) = (it.new_data_list(), it.new_data_dictionary());
        it.at(table).set(1.into(), DataToken::of_list(list));
        it.at(table).set(1.0.into(), false.into());
        it.at(list).add("late".into());
        let inner = it.at(table).get(1.into()).unwrap().data_list();
        assert_eq!((it.at(table).count(), it.at(inner).count()), (2, 1));
        assert!(it.at(list).get(1).is_none() && it.at(list).get(-1).is_none());
        assert!(it.at(table).remove(1.into()) && !it.at(table).remove(1.into()));
    });
}

#[test]
fn json_holds_only_containers_text_keys_and_finite_numbers_and_gives_doubles_back() {
    on_a_client(|it| {
        let parsed = it.parse_json(r#" { "a": [1, true, null, "\u3046"] } "#).unwrap();
        let items = it.at(parsed.data_dictionary()).get("a".into()).unwrap().data_list();
        let kinds = [0, 1, 2, 3].map(|index| it.at(items).get(index).unwrap().token_type());
        assert_eq!(
            kinds,
            [TokenType::Double, TokenType::Boolean, TokenType::Null, TokenType::String]
        );
        it.at(items).set(0, 2.into());
        let text = it.to_json(parsed.clone(), JsonExportType::Minify).unwrap().string();
        assert_eq!(text, r#"{"a":[2,true,null,"う"]}"#);

        assert!(["", "1", "[1", "{1:2}"].iter().all(|text| it.parse_json(text).is_none()));
        it.at(parsed.data_dictionary()).set(1.into(), 1.into());
        it.at(items).add(f32::NAN.into());
        for refused in [1.into(), parsed, DataToken::of_list(items)] {
            assert!(it.to_json(refused, JsonExportType::Minify).is_none());
        }
    });
}

#[test]
#[should_panic = "read a DataToken as an int, and its type is Double"]
fn reading_a_token_as_another_kind_is_a_fault() {
    on_a_client(|_| assert_eq!(DataToken::of_double(1.0).int(), 1));
}
