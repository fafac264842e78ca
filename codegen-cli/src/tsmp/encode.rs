use super::ffmpeg::VideoOut;
use super::json::{self, Line};
use super::{cannot, is_pipe, is_png, progress, still};
use clap::value_parser;
use sanuki_source::Failure;
use sanuki_wire::{Format, Frame, Grid, Header, Painter, Settings, Shape};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Several times the longest line that a full payload makes.
const LONGEST_LINE: u64 = 4 << 20;
/// A longer gap between two timestamps is cut to this.
const LONGEST_PAUSE_MS: u32 = 60_000;
const NUMBER: &str = "{}";

#[derive(clap::Args)]
pub struct Encode {
    /// The lines that `decode` prints. `-` reads standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// A new video file, `-` for MPEG-TS on standard output, or a PNG file, with `{}` for the number if there are several
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The picture's size [default: as the first line says, or 1280x720]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<(usize, usize)>,
    /// The side of a block in pixels [default: as the first line says, or 8]
    #[arg(long)]
    block_size: Option<u16>,
    /// Use a new stream ID, so that a world which has seen these frames takes them again
    #[arg(long)]
    new_stream: bool,
    /// Pictures a second
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u32).range(1..=120))]
    fps: u32,
    /// The video's kilobits a second
    #[arg(long, default_value_t = 6_000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    bitrate: u32,
}

fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    let size = text
        .split_once('x')
        .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    size.ok_or("write a size such as 1280x720")
}

/// The pictures so far. Files are made in a folder beside their place, and moved there at the end.
struct Output {
    shape: Shape,
    grid: Grid,
    stream_id: u32,
    painter: Painter,
    pixels: Vec<u8>,
    count: u32,
    calls: i32,
    timing: Timing,
    video: Option<VideoOut>,
    staging: Option<TempDir>,
    names: Vec<PathBuf>,
}

#[derive(Default)]
struct Timing {
    last_ms: Option<u32>,
    elapsed_ms: u64,
    pictures: u64,
}

impl Timing {
    /// How often to show the last picture again, for the next to come on time.
    fn repeats_before(&mut self, timestamp_ms: u32, fps: u32) -> u64 {
        let pause =
            self.last_ms.replace(timestamp_ms).map_or(0, |last| timestamp_ms.saturating_sub(last));
        self.elapsed_ms += u64::from(pause.min(LONGEST_PAUSE_MS));
        let repeats =
            ((self.elapsed_ms * u64::from(fps) + 500) / 1_000).saturating_sub(self.pictures);
        self.pictures += repeats + 1;
        repeats
    }
}

impl Encode {
    pub fn run(self) -> Result<(), Failure> {
        let mut input: Box<dyn BufRead> = match is_pipe(&self.file) {
            true => Box::new(io::stdin().lock()),
            false => Box::new(BufReader::new(
                File::open(&self.file).map_err(|error| cannot("read", &self.file, error))?,
            )),
        };
        let (mut output, progress) = (None, progress());
        for number in 1_u64.. {
            let at_line = |message: String| {
                Failure::new(format!("{}:{number}: {message}", self.file.display()))
            };
            let mut text = String::new();
            match (&mut input)
                .take(LONGEST_LINE)
                .read_line(&mut text)
                .map_err(|error| at_line(error.to_string()))? as u64
            {
                0 => break,
                LONGEST_LINE => {
                    return Err(at_line(format!(
                        "a line is limited to {} MiB",
                        LONGEST_LINE >> 20
                    )));
                }
                _ if text.trim_start_matches('\u{feff}').trim().is_empty() => continue,
                _ => {}
            }
            let mut line: Line =
                serde_json::from_str(text.trim_start_matches('\u{feff}').trim_end()).map_err(
                    |error| at_line(error.to_string().replace(" at line 1 column", " at column")),
                )?;
            let output = match &mut output {
                Some(output) => output,
                None => output.insert(self.begin(&line.header)?),
            };
            line.header.stream_id.take_if(|_| self.new_stream);
            let (frame, timestamp_ms) = output.frame(&line, self.fps).map_err(at_line)?;
            for _ in 0..output.timing.repeats_before(timestamp_ms, self.fps) {
                self.show(output)?;
            }
            output
                .painter
                .draw(&frame, output.shape, &mut output.pixels)
                .map_err(|error| at_line(error.to_string()))?;
            self.emit(output)?;
            progress.inc(1);
        }
        self.finish(
            output.ok_or_else(|| Failure::new(format!("{} has no frames", self.file.display())))?,
        )
    }

    fn begin(&self, header: &json::Header) -> Result<Output, Failure> {
        let block = usize::from(self.block_size.or(header.block_size).unwrap_or(8));
        let stated = header.width_blocks.zip(header.height_blocks);
        let stated =
            stated.map(|(columns, rows)| (usize::from(columns) * block, usize::from(rows) * block));
        let (width, height) = self.size.or(stated).unwrap_or((1_280, 720));
        let unfit = |error| {
            Failure::new(format!("cannot draw {width}x{height} with blocks of {block}: {error}"))
        };
        let shape = Shape::new(width, height, Format::Rgb).map_err(unfit)?;
        let grid = Grid::fit(shape, block).map_err(unfit)?;

        let staging = (!is_pipe(&self.out)).then(|| tempfile::tempdir_in(self.folder()));
        let mut output = Output {
            shape,
            grid,
            stream_id: Settings::new(grid).stream_id,
            painter: Painter::default(),
            pixels: vec![0; shape.bytes()],
            count: 0,
            calls: 0,
            timing: Timing::default(),
            video: None,
            staging: staging.transpose().map_err(|error| cannot("write", &self.out, error))?,
            names: Vec::new(),
        };
        if !is_png(&self.out) {
            let path = self.stage(&mut output, self.out.file_name().unwrap_or_default().into())?;
            output.video = Some(VideoOut::create(&path, shape, self.fps, self.bitrate)?);
        }
        Ok(output)
    }

    fn folder(&self) -> &Path {
        self.out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// Where to write the file with this name for now.
    fn stage(&self, output: &mut Output, name: PathBuf) -> Result<PathBuf, Failure> {
        let Some(staging) = &output.staging else { return Ok(name) };
        let place = self.folder().join(&name);
        if place.symlink_metadata().is_ok() {
            return Err(Failure::with_help(
                format!("{} exists", place.display()),
                "choose another path, or remove it first",
            ));
        }
        Ok(staging.path().join(output.names.push_mut(name)))
    }

    /// Adds the current picture to the video, if there is one. If ffmpeg has stopped, it has said why.
    fn show(&self, output: &mut Output) -> Result<(), Failure> {
        let added = output.video.as_mut().map_or(Ok(()), |video| video.add(&output.pixels));
        added.map_err(|_| {
            cannot("write", &self.out, "ffmpeg stopped, for the reason that it gives above")
        })
    }

    fn emit(&self, output: &mut Output) -> Result<(), Failure> {
        let pattern = self.out.file_name().unwrap_or_default().to_string_lossy();
        if output.video.is_some() {
            self.show(output)?;
        } else if output.count > 0 && !pattern.contains(NUMBER) {
            return Err(Failure::with_help(
                "a PNG file holds one frame, and there are more",
                "put `{}` in its name, as in `frame-{}.png`",
            ));
        } else {
            let path = self
                .stage(output, pattern.replace(NUMBER, &format!("{:06}", output.count)).into())?;
            still::write(&path, output.shape, &output.pixels)
                .map_err(|error| cannot("write", &self.out, error))?;
        }
        output.count += 1;
        Ok(())
    }

    fn finish(&self, Output { video, staging, names, .. }: Output) -> Result<(), Failure> {
        video.map(VideoOut::finish).transpose()?;
        let Some(staging) = staging else { return Ok(()) };
        let place =
            |name: &PathBuf| fs::rename(staging.path().join(name), self.folder().join(name));
        names.iter().try_for_each(place).map_err(|error| cannot("write", &self.out, error))
    }
}

impl Output {
    /// With its timestamp.
    fn frame(&mut self, line: &Line, fps: u32) -> Result<(Frame, u32), String> {
        let timestamp_ms = (u64::from(self.count) * 1_000 / u64::from(fps)) as u32;
        let frame = line.to_frame(
            Header {
                stream_id: self.stream_id,
                frame_index: self.count,
                timestamp_ms,
                ..Header::on(self.grid)
            },
            &mut self.calls,
        )?;
        let (length, capacity) = (frame.payload.len(), self.grid.capacity());
        if length > capacity {
            return Err(format!(
                "the payload has {length} bytes, and the picture holds {capacity}; give a larger `--size`"
            ));
        }
        let header = frame.header().map_err(|error| error.to_string())?;
        Ok((frame, header.timestamp_ms))
    }
}
