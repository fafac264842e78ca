use super::ffmpeg::VideoIn;
use super::json::{Line, Names};
use super::{cannot, is_pipe, is_png, progress, still};
use indicatif::ProgressBar;
use sanuki_core::SourceFile;
use sanuki_source::Failure;
use sanuki_wire::{Error, Header, Reader, Receiver, Shape};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Decode {
    /// PNG files or videos, in order. `-` reads a video from standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Name variables from this output of `sanuki gen bindings`
    #[arg(long, value_name = "FILE")]
    bindings: Option<PathBuf>,
    /// Add each frame's bytes as hex
    #[arg(long)]
    raw: bool,
}

struct Session {
    names: Names,
    is_raw: bool,
    reader: Reader,
    receiver: Receiver,
    last_header: Option<[u8; Header::SIZE]>,
    repeated: u64,
    progress: ProgressBar,
    is_output_closed: bool,
}

impl Decode {
    pub fn run(self) -> Result<(), Failure> {
        let mut session = Session {
            names: self.bindings.as_deref().map(read_names).transpose()?.unwrap_or_default(),
            is_raw: self.raw,
            reader: Reader::default(),
            receiver: Receiver::default(),
            last_header: None,
            repeated: 0,

            progress: progress(),
            is_output_closed: false,
        };
        // A sender that restarts is shown, where a world would ignore it for a while.
        session.receiver.takes_duplicates = true;
        let outcome = self.files.iter().try_for_each(|file| session.read_file(file));
        session.progress.finish_and_clear();
        if session.progress.position() > 0 && !session.is_output_closed {
            eprint!("{}", session.summary());
        }
        outcome?;
        match session.receiver.accepted {
            0 if session.receiver.rejected.contains_key(&Error::PayloadChecksum) => {
                Err(Failure::with_help(
                    "found no undamaged TSMP frame",
                    "the video needs a higher bit rate, or smaller payloads",
                ))
            }
            0 => Err(Failure::with_help(
                "found no TSMP frame",
                "the frame must fill the picture at its own size, without a border, a crop or scaling",
            )),
            _ => Ok(()),
        }
    }
}

fn read_names(path: &Path) -> Result<Names, Failure> {
    Names::parse(SourceFile::read(path)?.text.trim_start_matches('\u{feff}'))
        .map_err(|error| cannot("read the bindings in", path, error))
}

impl Session {
    fn read_file(&mut self, path: &Path) -> Result<(), Failure> {
        let mut pixels = Vec::new();
        if is_png(path) {
            let shape =
                still::read(path, &mut pixels).map_err(|error| cannot("read", path, error))?;
            return self.look(shape, &pixels);
        } else if !is_pipe(path) {
            path.metadata().map_err(|error| cannot("read", path, error))?;
        }
        let mut video = VideoIn::open(path)?;
        while let Some(shape) =
            video.next(&mut pixels).map_err(|error| cannot("read", path, error))?
        {
            self.look(shape, &pixels)?;
            if self.is_output_closed {
                return Ok(());
            }
        }
        video.finish()
    }

    fn look(&mut self, shape: Shape, pixels: &[u8]) -> Result<(), Failure> {
        self.progress.inc(1);
        let frame = match self.reader.read(shape, pixels) {
            Ok(frame) if self.last_header == Some(frame.header_bytes) => {
                self.repeated += 1;
                return Ok(());
            }
            Ok(frame) => frame,
            Err(reason) => {
                self.receiver.reject(reason);
                return Ok(());
            }
        };
        let Ok(payload) = self.receiver.accept(frame) else { return Ok(()) };
        self.last_header = Some(frame.header_bytes);
        let line = Line::of(frame, payload, &self.names, self.is_raw).expect("it was accepted");
        let text = serde_json::to_string(&line).expect("a line has only strings for keys");
        match self.progress.suspend(|| writeln!(io::stdout(), "{text}")) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_output_closed = true,
            written => written
                .map_err(|error| Failure::new(format!("cannot write the output: {error}")))?,
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let (Receiver { accepted, lost, .. }, rejected) =
            (&self.receiver, self.receiver.rejected.values().sum::<u64>());
        let reasons: String = self
            .receiver
            .rejected
            .iter()
            .map(|(reason, count)| format!("  {count} rejected: {reason}\n"))
            .collect();
        let (recovered, repeated) = (self.reader.recovered, self.repeated);
        format!(
            "frames: {accepted} read, {lost} lost, {rejected} rejected ({recovered} recovered, {repeated} repeated)\n{reasons}"
        )
    }
}
