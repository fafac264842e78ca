//! Unity's and UdonSharp's own formats.

use super::{File, FileKind, Package};
use serde_json::{Value, json};
use uuid::Uuid;

/// Scenes refer to scripts by GUID, so neither this nor how it is used may ever change.
const GUID_NAMESPACE: Uuid = Uuid::from_u128(0x5a4e_554b_4920_4578_706f_7274_2076_3120);

/// The GUIDs of UdonSharp's classes for these two kinds of asset.
const PROGRAM_ASSET: &str = "c333ccfdd0cbdbc4ca30cef2dd6e6b9b";
const ASSEMBLY_ASSET: &str = "5136146375e9a0a498a72a0091b40cc1";

const REFERENCES: [&str; 7] = [
    "UdonSharp.Runtime",
    "UdonSharp.Lib",
    "Unity.TextMeshPro",
    "VRC.SDK3",
    "VRC.SDKBase",
    "VRC.Udon",
    "VRC.Udon.Serialization.OdinSerializer",
];

pub(super) struct Files {
    pub(super) package: String,
    files: Vec<File>,
}

impl Files {
    pub(super) fn new(package: String) -> Self {
        Self { package, files: Vec::new() }
    }

    pub(super) fn finish(mut self) -> Package {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        Package { name: self.package, files: self.files }
    }

    /// Adds a path's `.meta` file, and returns its GUID.
    fn meta(&mut self, path: &str, identity: &str, importer: &str) -> String {
        let guid = Uuid::new_v5(&GUID_NAMESPACE, format!("{}/{identity}", self.package).as_bytes())
            .simple()
            .to_string();
        let text = format!("fileFormatVersion: 2\nguid: {guid}\n{importer}");
        self.files.push(File {
            path: format!("{path}.meta"),
            text,
            kind: FileKind::Shared(guid.clone()),
        });
        guid
    }

    pub(super) fn folder(&mut self, path: &str) {
        self.meta(
            path,
            &format!("folder {path}"),
            "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n",
        );
    }

    pub(super) fn script(&mut self, stem: &str, identity: &str, text: String) -> String {
        let path = format!("{stem}.cs");
        let guid = self.meta(
            &path,
            &format!("script {identity}"),
            "MonoImporter:\n  serializedVersion: 2\n",
        );
        self.files.push(File { path, text, kind: FileKind::Generated });
        guid
    }

    pub(super) fn json(&mut self, path: &str, importer: &str, value: Value) -> String {
        let text = format!("{value:#}\n").replacen(
            '{',
            &format!("{{\n  \"note\": \"{}\",", crate::MARK),
            1,
        );
        self.files.push(File { path: path.to_owned(), text, kind: FileKind::Generated });
        self.meta(path, path, &format!("{importer}:\n  externalObjects: {{}}\n"))
    }

    /// An asset of one of UdonSharp's classes, which is about the file with the GUID `subject`.
    fn asset(&mut self, stem: &str, identity: &str, class: &str, subject: &str, fields: &str) {
        let (path, name) = (format!("{stem}.asset"), json!(stem.rsplit('/').next()));
        self.meta(
            &path,
            &format!("asset {identity}"),
            "NativeFormatImporter:\n  mainObjectFileID: 11400000\n",
        );
        let header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Enabled: 1";
        let text = format!(
            "{header}\n  m_Script: {{fileID: 11500000, guid: {class}, type: 3}}\n  m_Name: {name}\n{fields}"
        );
        self.files.push(File { path, text, kind: FileKind::Shared(subject.to_owned()) });
    }

    pub(super) fn program(&mut self, stem: &str, identity: &str, script: &str) {
        // Below version 2, UdonSharp would rewrite the script.
        let source = format!("  sourceCsScript: {{fileID: 11500000, guid: {script}, type: 3}}");
        let fields = format!(
            "  serializedUdonProgramAsset: {{fileID: 0}}\n{source}\n  scriptVersion: 2\n  compiledVersion: 0\n"
        );
        self.asset(stem, identity, PROGRAM_ASSET, script, &fields);
    }

    pub(super) fn assemblies(&mut self, name: &str, others: &[&str]) {
        const IMPORTER: &str = "AssemblyDefinitionImporter";
        let references = [&REFERENCES, others].concat();
        let guid = self.json(
            &format!("Runtime/{name}.asmdef"),
            IMPORTER,
            json!({ "name": name, "references": references }),
        );
        let field =
            format!("  sourceAssembly: {{fileID: 5897886265953266890, guid: {guid}, type: 3}}\n");
        self.asset(&format!("Runtime/{name}"), "assembly", ASSEMBLY_ASSET, &guid, &field);

        let (editor, references) =
            (format!("{name}.Editor"), [&references[..], &["UdonSharp.Editor", name]].concat());
        self.json(
            &format!("Editor/{editor}.asmdef"),
            IMPORTER,
            json!({ "name": editor, "references": references, "includePlatforms": ["Editor"] }),
        );
    }
}
