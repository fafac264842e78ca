//! Plays each case on a stage, through a real encoder and decoder.

use crate::{Bench, bytes, cases, frame, list};
use sanuki::prelude::*;
use sanuki::tsmp::wire::{Body, Payload, Value, stable_hash};
use sanuki::tsmp::*;
use sanuki_core::{Avatar, ObjectId, PlayerId, Pose};
use serde_json::{Value as Json, json};

fn snake_case(name: &str) -> String {
    name.chars()
        .flat_map(|char| char.is_uppercase().then_some('_').into_iter().chain(char.to_lowercase()))
        .collect()
}

fn pose(position: &Json, rotation: &Json) -> Pose {
    let position = serde_json::from_value(position.clone()).unwrap_or_default();
    Pose {
        position,
        rotation: serde_json::from_value(rotation.clone()).unwrap_or_default(),
        scale: [1.0; 3],
    }
}

fn place(json: &Json) -> Pose {
    pose(&json["position"], &json["rotation"])
}

fn describe(case: &Json) -> String {
    let (mut settings, scene) = (case["settings"].clone(), &case["scene"]);
    let rig = |top: &str| {
        let has = |id: &usize| {
            scene["bones"].is_null() || list(&scene["bones"]).iter().any(|bone| bone["id"] == *id)
        };
        Json::from_iter(
            (0..55).map(|id| if has(&id) { format!("{top}{id}") } else { String::new() }),
        )
    };
    let (class, rest) = match case["component"].as_str().unwrap() {
        "transform" => (
            "TransformSync",
            scene.get("rigidbody").map_or(String::new(), |body| {
                format!(
                    "[objects.It.Rigidbody]\nvelocity = {}\nangular_velocity = {}",
                    body["velocity"], body["angular_velocity"]
                )
            }),
        ),
        "pose" => (
            "HumanoidPoseSync",
            format!("[objects.It.Animator]\nbones = {}\n[objects.'Bone{{0..55}}']", rig("Bone")),
        ),
        "blend_shapes" | "blend" => {
            let weights = (0..scene["count"].as_u64().unwrap())
                .map(|index| scene["weights"][index.to_string()].as_f64().unwrap_or(0.0));
            (
                "BlendShapesSync",
                format!(
                    "[objects.It.SkinnedMeshRenderer]\nblend_shapes = {}",
                    Json::from_iter(weights)
                ),
            )
        }
        "animator" => {
            // A type that cannot be sent has no name here, so its parameter is left out.
            let pairs =
                list(&settings["parameterNames"]).iter().zip(list(&settings["parameterTypes"]));
            let named = pairs.filter_map(|(name, ty)| {
                Some((
                    name.clone(),
                    json!(["Float", "Int", "Bool"].get(ty.as_u64()? as usize - 1)?),
                ))
            });
            let (names, types): (Vec<_>, Vec<_>) = named.unzip();
            (settings["parameterNames"], settings["parameterTypes"]) = (names.into(), types.into());
            let weights =
                Json::from_iter(list(&scene["layers"]).iter().map(|layer| layer["weight"].clone()));
            ("AnimatorSync", format!("[objects.It.Animator]\nlayer_weights = {weights}"))
        }
        "avatar" => {
            settings["avatarPrefab"] = json!("Doll");
            let rig = format!(
                "[objects.Doll]\nactive = false\nAvatarRig = {{ bones = {} }}",
                rig("Doll/Bone")
            );
            ("AvatarPoseSync", rig + "\n[objects.'Doll/Bone{0..55}']")
        }
        "timeline" => {
            settings["build"] = json!("Native");
            let [duration, wrap, update] =
                ["duration", "wrap", "update_mode"].map(|key| &scene["director"][key]);
            (
                "TimelineSync",
                format!(
                    "[objects.It.PlayableDirector]\nduration = {duration}\nwrap_mode = {wrap}\nupdate_mode = {update}"
                ),
            )
        }
        "toggle" => {
            settings["targetObject"] =
                json!(if scene["target_active"].is_null() { "" } else { "Lamp" });
            ("ObjectToggle", format!("[objects.Lamp]\nactive = {}", scene["target_active"] == true))
        }
        _ => {
            // The test makes its updates.
            settings["enabled"] = json!(false);
            ("DebugCanvas", "[objects.It.Text]".to_owned())
        }
    };
    let lines: String = settings
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| format!("{} = {value}\n", snake_case(key)))
        .collect();
    format!("[objects.It.{class}]\n{lines}{rest}")
}

struct Run {
    bench: Bench,
    /// The scene, with the steps' changes to the counters.
    scene: Json,
    warnings: usize,
}

impl Run {
    fn new(case: &Json) -> Self {
        let mut run =
            Self { bench: Bench::new(&describe(case)), scene: case["scene"].clone(), warnings: 0 };
        let scene = &case["scene"];
        if let Some(scale) = scene.get("scale") {
            run.put(
                "It",
                Pose { scale: serde_json::from_value(scale.clone()).unwrap(), ..place(scene) },
            );
        }
        if let Some(animator) = scene.get("animator") {
            run.put("It", place(animator));
        }
        for bone in list(&scene["bones"]) {
            let position = if bone["id"] == 0 { &scene["hips_position"] } else { &Json::Null };
            run.put(&format!("Bone{}", bone["id"]), pose(position, &bone["rotation"]));
        }
        let Bench { world, stage, .. } = &mut run.bench;
        if let Some(parameters) = scene["parameters"].as_object() {
            stage.call(world.only::<Animator>(), |animator| {
                for (name, value) in parameters {
                    match name.as_str() {
                        "Speed" => animator.set_float(name, value.as_f64().unwrap() as f32),
                        "Combo" => animator.set_integer(name, value.as_i64().unwrap() as i32),
                        _ => animator.set_bool(name, value == true),
                    }
                }
                for (index, layer) in (0..).zip(list(&scene["layers"])) {
                    let state = Animator::string_to_hash(layer["state"].as_str().unwrap());
                    assert_eq!(layer["state_hash"], state);
                    let normalized_time = layer["normalized_time"].as_f64().unwrap() as f32;
                    animator.layers.insert(
                        index,
                        Layer { state, normalized_time, loops: layer["loop"] == true },
                    );
                }
            });
        }
        if scene["has_encoder"] == false {
            stage.call(world.only::<Encoder>(), |encoder| encoder.destroy(world.find("Link")));
        }
        if let Some(start) = scene["start_time"].as_f64() {
            run.set_clock(start);
            run.bench
                .stage
                .call(run.bench.world.only::<DebugCanvas>(), |canvas| canvas.reset_counters());
        }
        if !scene["players"].is_null() {
            run.seat(list(&scene["players"]));
        }
        run
    }

    fn seat(&mut self, players: &[Json]) {
        let members = &mut self.bench.stage.client().session.members;
        let template = members.remove(0);
        for player in players {
            let bones = list(&player["bones"])
                .iter()
                .map(|bone| (bone["id"].as_u64().unwrap() as u8, place(bone)));
            let avatar = Avatar {
                pose: place(&player["origin"]),
                feet: Some(place(player)),
                tracked: ["head", "left_hand", "right_hand"]
                    .map(|point| place(&player[point]))
                    .into(),
                bones: bones.collect(),
                held: Vec::new(),
            };
            members.push(sanuki_core::Member {
                id: PlayerId(player["id"].as_u64().unwrap() as u32),
                avatar,
                ..template.clone()
            });
        }
        members.sort_by_key(|member| member.id);
    }

    /// Unnormalised, as the vectors give it.
    fn put(&mut self, path: &str, pose: Pose) {
        let object = ObjectId(self.bench.world.find::<GameObject>(path).target());
        self.bench.stage.client().scene[object].pose = pose;
    }

    fn set_clock(&mut self, seconds: f64) {
        self.bench.stage.client().session.clock.since_launch = (seconds * 1e6) as u64;
    }

    /// Takes a step, and returns what only that step can show.
    fn step(&mut self, step: &Json) -> Json {
        let number = |key: &str| step[key].as_f64().unwrap();
        let Bench { world, stage, .. } = &mut self.bench;
        match step["op"].as_str().unwrap() {
            "capture" => {
                let last = (0..step["repeat"].as_u64().unwrap_or(1))
                    .map(|_| self.bench.capture())
                    .collect::<Vec<_>>()
                    .pop()
                    .unwrap();
                let order = last
                    .get(4..)
                    .unwrap_or_default()
                    .chunks(6)
                    .take(last.get(2).copied().unwrap_or(0).into());
                return json!({ "hex": hex::encode(&last), "bone_order": Json::from_iter(order.map(|bone| bone[0])) });
            }
            "receive" => {
                let before = self.layers();
                let outcome =
                    format!("{:?}", self.bench.receive(&bytes(&step["hex"]))).to_lowercase();
                let moved = self.layers().into_iter().filter(|layer| !before.contains(layer));
                let calls = moved.map(|(index, layer)| json!({ "call": "Play", "layer": index, "state_hash": layer.state, "normalized_time": layer.normalized_time }));
                return json!({ "outcome": outcome, "calls": Json::from_iter(calls) });
            }
            "interact" | "rpc" => return json!({ "queued_rpcs": self.toggle(step) }),
            "update" => self.update_canvas(step),
            "tick" => self.bench.tick(number("dt")),
            "set_realtime" => self.set_clock(number("time")),
            "set_origin" => {
                stage
                    .client()
                    .session
                    .member_mut(PlayerId(number("player") as u32))
                    .unwrap()
                    .avatar
                    .pose = place(step)
            }
            "reset_receive_state" => {
                stage.call(world.only::<TransformSync>(), |it| it.reset_receive_state())
            }
            "set_director_enabled" => stage
                .call(world.only::<PlayableDirector>(), |it| it.set_enabled(step["value"] == true)),
            "seek" => stage.call(world.only::<TimelineSync>(), |it| it.seek(number("time") as f32)),
            "play" => stage.call(world.only::<TimelineSync>(), |it| it.play()),
            "pause" => stage.call(world.only::<TimelineSync>(), |it| it.pause()),
            "resume" => stage.call(world.only::<TimelineSync>(), |it| it.resume()),
            "stop" => stage.call(world.only::<TimelineSync>(), |it| it.stop()),
            other => panic!("unknown step {other}"),
        }
        json!({})
    }

    fn layers(&self) -> Vec<(i32, Layer)> {
        let animator = self
            .bench
            .stage
            .read(self.bench.world.find::<GameObject>("It"))
            .get_component::<Animator>();
        animator.map_or(Vec::new(), |animator| {
            self.bench.stage.read(animator).layers.clone().into_iter().collect()
        })
    }

    fn toggle(&mut self, step: &Json) -> Json {
        let Bench { world, stage, .. } = &mut self.bench;
        let it = world.only::<ObjectToggle>();
        match step["method"].as_str() {
            Some(name) => {
                let (id, arguments) = (
                    stage.read(it).network_id(),
                    [Value::UTF8String(name.into()), Value::Int32(1)],
                );
                stage
                    .decode(&frame(1, 0, |writer| writer.call(id, stable_hash(name), &arguments)))
                    .unwrap();
            }
            None => sanuki::engine::input::Action::Interact
                .perform(stage.client(), ObjectId(world.find::<GameObject>("It").target())),
        }
        let mut frames: Vec<_> =
            std::iter::from_fn(|| (self.scene["has_encoder"] == true).then(|| stage.encode())?)
                .collect();
        frames.truncate(1);
        let messages =
            frames.iter().flat_map(|frame| Payload::parse(&frame.payload).unwrap().messages());
        Json::from_iter(messages.map(|message| match message.body {
            Body::Call(call) => json!({ "network_id": message.network_id, "method": call.name(), "arguments": vec![0; call.arguments().count() - 2] }),
            Body::Variables(_) => Json::Null,
        }))
    }

    fn update_canvas(&mut self, step: &Json) {
        for side in ["encoder", "decoder"] {
            step[side]
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| self.scene[side][key] = value.clone());
        }
        self.set_clock(step["now"].as_f64().unwrap());
        let (tx, rx) = (&self.scene["encoder"], &self.scene["decoder"]);
        let count = |json: &Json| json.as_u64().unwrap() as usize;
        let encoder = tx.is_object().then(|| EncoderStatus {
            frame_index: count(&tx["frameIndex"]) as u32,
            stream_id: count(&tx["streamId"]) as u32,
            payload_bytes: count(&tx["payloadBytes"]),
            usable_bytes: count(&tx["usablePayloadBytes"]),
            variable_messages: count(&tx["variableMessageCount"]) as u16,
            call_messages: count(&tx["rpcMessageCount"]) as u16,
            codec_id: count(&tx["codecId"]) as u16,
            block_size: count(&tx["blockSize"]) as u8,
            size: (count(&tx["width"]) as u16, count(&tx["height"]) as u16),
            ..EncoderStatus::default()
        });
        let decoder = rx.is_object().then(|| DecoderStatus {
            is_header_valid: rx["lastHeaderValid"] == true,
            is_frame_valid: rx["lastFrameValid"] == true,
            frame_index: count(&rx["lastFrameIndex"]) as u32,
            stream_id: count(&rx["lastStreamId"]) as u32,
            payload_bytes: count(&rx["lastPayloadSizeFromHeader"]),
            available_bytes: count(&rx["lastPayloadAvailableBytes"]),
            byte_capacity: count(&rx["lastByteTextureCapacityBytes"]),
            messages: count(&rx["lastNetworkMessageCount"]),
            variables: count(&rx["lastAppliedVariableCount"]),
            is_upright: rx["lastHeaderFlipY"] == true,
            error: rx["lastError"].as_str().unwrap().to_owned(),
            ..DecoderStatus::default()
        });
        self.bench.stage.call(self.bench.world.only::<DebugCanvas>(), |canvas| {
            canvas.observe(encoder.as_ref(), decoder.as_ref())
        });
    }

    /// The scene's side of `expected`.
    fn observe(&mut self, key: &str, expected: &Json) -> Json {
        self.warnings += self.bench.stage.take_logs().len();
        let Bench { world, stage, .. } = &self.bench;
        let whereabouts = |link: Link<Transform>| {
            let (at, turn, size) = (
                stage.read(link).position(),
                stage.read(link).rotation(),
                stage.read(link).local_scale(),
            );
            json!({ "position": [at.x, at.y, at.z], "rotation": [turn.x, turn.y, turn.z, turn.w], "scale": [size.x, size.y, size.z] })
        };
        let bones = |expected: &Json, rig: &[Option<Link<Transform>>]| {
            let ids = list(expected).iter().map(|bone| bone["id"].as_u64().unwrap() as usize);
            Json::from_iter(ids.map(
                |id| json!({ "id": id, "rotation": whereabouts(rig[id].unwrap())["rotation"] }),
            ))
        };
        match key {
            "position" | "rotation" | "scale" => whereabouts(world.find("It"))[key].clone(),
            "hips_position" => whereabouts(world.find("Bone0"))["position"].clone(),
            "bones" => bones(expected, &stage.read(world.only::<Animator>()).bones),
            "weights" => Json::from_iter((0..).map(|index: usize| index.to_string()).zip(stage.read(world.only::<SkinnedMeshRenderer>()).blend_shapes.clone())),
            "layer_weights" => json!(stage.read(world.only::<Animator>()).layer_weights),
            "parameters" => {
                let animator = stage.read(world.only::<Animator>());
                json!({ "Speed": animator.get_float("Speed"), "Combo": animator.get_integer("Combo"), "Grounded": animator.get_bool("Grounded") })
            }
            "error" => json!(stage.read(world.only::<AvatarPoseSync>()).last_error.map_or(0, |error| error as u8)),
            "decoded_players" => json!(stage.read(world.only::<AvatarPoseSync>()).decoded_players),
            "failed_slots" => json!(stage.read(world.only::<AvatarPoseSync>()).failed_slots),
            "slots" => Json::from_iter(list(expected).iter().enumerate().map(|(slot, expected)| {
                let rig = stage.read(stage.read(world.only::<AvatarPoseSync>()).rig_in_slot(slot)?);
                Some(json!({ "player_id": rig.player_id, "root": whereabouts(rig.transform()), "bones": bones(&expected["bones"], &rig.bones) }))
            })),
            "state" => json!(format!("{:?}", stage.read(world.only::<PlayableDirector>()).playback())),
            "time" => json!(stage.read(world.only::<PlayableDirector>()).time()),
            "warnings" => json!(self.warnings),
            "target_active" if self.scene["target_active"].is_null() => json!(stage.read(world.find::<GameObject>("Lamp")).active_self().then_some(true)),
            "target_active" => json!(stage.read(world.find::<GameObject>("Lamp")).active_self()),
            "text" => json!(stage.read(world.only::<Text>()).text()),
            other => panic!("unknown expectation {other}"),
        }
    }
}

/// Numbers to within 1e-5, and only the keys that are expected.
fn agrees(found: &Json, expected: &Json) -> bool {
    match (found, expected) {
        (Json::Number(a), Json::Number(b)) => {
            (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= 1e-5
        }
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b))
        }
        (Json::Object(_), Json::Object(b)) => b.iter().all(|(key, b)| agrees(&found[key], b)),
        _ => found == expected,
    }
}

#[test]
fn every_component_vector_passes() {
    let (cases, mut failures) = (cases("components"), Vec::new());
    assert_eq!(cases.len(), 34);
    for case in cases {
        println!("{}", case["id"]);
        let mut run = Run::new(&case);
        for (number, step) in list(&case["steps"]).iter().enumerate() {
            let shown = run.step(step);
            for (key, expected) in step["expect"].as_object().into_iter().flatten() {
                let found = shown.get(key).cloned().unwrap_or_else(|| run.observe(key, expected));
                if !agrees(&found, expected) {
                    failures
                        .push(format!("{} step {number} {key}:\n{found}\n{expected}", case["id"]));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
