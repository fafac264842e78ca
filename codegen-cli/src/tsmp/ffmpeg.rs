//! Video, through the ffmpeg program.

use super::is_pipe;
use sanuki_source::Failure;
use sanuki_wire::{Format, Shape};
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

/// It is stopped if it is dropped unfinished.
struct Process(Child);

impl Process {
    fn start(configure: impl FnOnce(&mut Command) -> &mut Command) -> Result<Self, Failure> {
        let mut command = Command::new("ffmpeg");
        configure(command.args(["-nostdin", "-loglevel", "error"])).spawn().map(Self).map_err(
            |error| match error.kind() {
                io::ErrorKind::NotFound => Failure::with_help(
                    "video needs the ffmpeg program, which is not on PATH",
                    "install ffmpeg 5.1 or later; PNG files work without it",
                ),
                _ => Failure::new(format!("cannot start ffmpeg: {error}")),
            },
        )
    }

    fn finish(mut self) -> Result<(), Failure> {
        match self.0.wait() {
            Ok(status) if status.success() => Ok(()),
            _ => Err(Failure::new("ffmpeg failed, for the reason that it gives above")),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// With its protocol, so that no file name can pass for an option or a URL.
fn address(path: &Path) -> OsString {
    if is_pipe(path) {
        "pipe:".into()
    } else {
        ["file:".as_ref(), path.as_os_str()].into_iter().collect()
    }
}

pub struct VideoIn {
    pictures: BufReader<ChildStdout>,
    process: Process,
}

impl VideoIn {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let mut process = Process::start(|ffmpeg| {
            ffmpeg.args(["-protocol_whitelist", "file,pipe", "-i"]).arg(address(path));
            ffmpeg.args(
                "-map 0:v:0 -fps_mode passthrough -f image2pipe -c:v ppm -pix_fmt rgb24 pipe:"
                    .split(' '),
            );
            ffmpeg.stdout(Stdio::piped())
        })?;
        Ok(Self {
            pictures: BufReader::new(process.0.stdout.take().expect("it is piped")),
            process,
        })
    }

    /// The next picture. Each comes as three lines, the second with its size, and then its pixels.
    pub fn next(&mut self, pixels: &mut Vec<u8>) -> io::Result<Option<Shape>> {
        let head = (&mut self.pictures).lines().take(3).collect::<io::Result<Vec<_>>>()?;
        let Some((width, height)) = head.get(1).and_then(|size| size.split_once(' ')) else {
            return Ok(None);
        };
        let shape =
            Shape::new(width.parse().unwrap_or(0), height.parse().unwrap_or(0), Format::Rgb)
                .map_err(io::Error::other)?;
        pixels.resize(shape.bytes(), 0);
        self.pictures.read_exact(pixels).map(|()| Some(shape))
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.process.finish()
    }
}

pub struct VideoOut(Process);

impl VideoOut {
    /// H.264 with the settings of TSMP's own publisher. A pipe gets MPEG-TS.
    pub fn create(path: &Path, shape: Shape, fps: u32, kilobits: u32) -> Result<Self, Failure> {
        let (width, height) = shape.size();
        let options = format!(
            "-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i pipe: -c:v libx264 -preset veryfast -tune zerolatency \
             -pix_fmt yuv420p -g {fps} -b:v {kilobits}k -maxrate {kilobits}k -bufsize {kilobits}k"
        );
        let process = Process::start(|ffmpeg| {
            ffmpeg
                .args(options.split_whitespace())
                .args(is_pipe(path).then_some(["-f", "mpegts"]).into_iter().flatten());
            ffmpeg.arg(address(path)).stdin(Stdio::piped())
        });
        process.map(Self)
    }

    pub fn add(&mut self, rgb: &[u8]) -> io::Result<()> {
        self.0.0.stdin.as_mut().expect("it is piped").write_all(rgb)
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.0.finish()
    }
}
