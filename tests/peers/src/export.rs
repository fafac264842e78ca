//! The externs that exported kernels run, against twins that are written in UdonSharp.

use crate::{Arguments, Row, measure};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

pub fn rows(arguments: &Arguments) {
    let world = Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels");
    let twins: Vec<_> = fs::read_dir(world.join("twins"))
        .expect("a readable folder")
        .map(|entry| entry.expect("a readable folder").path())
        .collect();
    let name = |twin: &Path| twin.file_stem().expect("a file").to_string_lossy().into_owned();
    let mut kernels: Vec<String> = twins.iter().map(|twin| name(twin)).collect();
    let row = |kernel: &str| format!("export/{}", kernel.to_lowercase());
    if !arguments.wants("export/overall")
        && !kernels.iter().any(|kernel| arguments.wants(&row(kernel)))
    {
        return;
    }
    let (program, package) = (measure::released_command(), measure::scratch("twins"));
    let sanuki = |subcommand: &str| {
        let mut command = Command::new(&program);
        command.arg(subcommand).arg(&world).env("CARGO_TARGET_DIR", measure::scratch("kernels"));
        command
    };
    let ours = costs(&mut sanuki("verify"));
    _ = fs::remove_dir_all(&package);
    measure::usage(sanuki("export").arg("--out").arg(&package));
    for twin in &twins {
        fs::copy(twin, package.join("Runtime").join(name(twin) + ".cs"))
            .expect("a writable folder");
    }
    let theirs = costs(sanuki("verify").arg("--package").arg(&package));

    kernels.sort();
    let mut logarithms = 0.0;
    for kernel in &kernels {
        let [ours, theirs] = [&ours, &theirs].map(|costs| costs[&format!("{kernel}.Run")]);
        logarithms += (theirs / ours).ln();
        if arguments.wants(&row(kernel)) {
            let detail = format!("sanuki {ours:.1} externs a call, twin {theirs:.1}");
            arguments.print(Row {
                name: row(kernel),
                peer: "twin",
                ratio: theirs / ours,
                goal: 1.0,
                detail,
            });
        }
    }
    let ratio = (logarithms / kernels.len() as f64).exp();
    let detail = format!("geometric mean: sanuki runs {:.2} of the twins' externs", 1.0 / ratio);
    arguments.print(Row {
        name: "export/overall".to_owned(),
        peer: "twin",
        ratio,
        goal: 1.25,
        detail,
    });
}

/// The externs for each call of each method. A twin whose results are not Rust's fails here.
fn costs(verify: &mut Command) -> BTreeMap<String, f64> {
    let output = verify
        .args(["--costs", "--seconds", "30"])
        .stderr(Stdio::inherit())
        .output()
        .expect("sanuki starts");
    assert!(output.status.success(), "{verify:?} failed");
    let cost = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [externs, calls, _, method] => {
            Some((method.to_owned(), externs.parse::<f64>().ok()? / calls.parse::<f64>().ok()?))
        }
        _ => None,
    };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(cost).collect()
}
