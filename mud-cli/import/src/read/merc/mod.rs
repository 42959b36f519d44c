//! Merc and ROM: a file of sections for each area.

mod dialects;
mod header;
mod mobs;
mod objects;
mod resets;
mod rooms;
mod texts;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::files::{Files, file_name, inside, stem};
use super::scanner::{Read, Scanner, Tilde};
use super::{area_id, each};
use crate::data::Fields;
use crate::model::{Area, Format, Program, Schedule, Vnum};
use crate::report::Report;
use crate::text::Codes;

/// Both reset an area that has players in it about this often.
const RESET_MINUTES: i64 = 15;

pub fn read(files: &Files<'_>, paths: Vec<PathBuf>, report: &mut Report) -> Result<Vec<Area>> {
    let mut areas = Vec::new();
    each(&paths, |path| {
        let (name, text) = (files.name(path), files.text(path)?);
        ensure!(
            text.lines().any(|line| section_name(line).is_some()),
            "{name}:1: this is not an area; expected sections such as #AREA and #ROOMS"
        );
        let mut area = Area {
            id: area_id(&stem(path), &areas),
            format: Format::Merc,
            codes: Codes::of_merc(&text),
            schedule: Schedule::Always(RESET_MINUTES),
            ..Area::default()
        };
        let text = super::placeholders::fill(&name, &text, report);
        let file = &mut Scanner::new(&name, &text, Tilde::Inline);
        // A file that cannot be read may say why further on.
        sections(file, &mut area, report).or_else(|error| dialects::check_rest(file).and(Err(error)))?;
        fetch_programs(files, path, &mut area)?;
        areas.push(area);
        Ok(())
    })?;
    Ok(areas)
}

/// Merc 2.2 may keep a mob's programs in a file of their own, and give only its name.
fn fetch_programs(files: &Files<'_>, path: &Path, area: &mut Area) -> Result<()> {
    let folder = std::path::absolute(path)?.parent().and_then(|folder| inside(folder, "mobprogs"));
    for attachment in area.attachments.iter_mut().filter(|attachment| attachment.field == "mob_programs") {
        let name = file_name(Path::new(&attachment.value));
        let file = folder.as_ref().and_then(|folder| inside(folder, &name));
        if let Some(file) = file.filter(|file| file.is_file()) {
            attachment.value = files.text(&file)?.trim_end().into();
        }
    }
    Ok(())
}

/// The name of the section that a line starts.
fn section_name(line: &str) -> Option<&str> {
    let name = line.trim_start().strip_prefix('#')?.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    Some(name).filter(|name| name.len() > 2 && name.bytes().all(|byte| byte.is_ascii_uppercase()))
}

fn sections(file: &mut Scanner<'_>, area: &mut Area, report: &mut Report) -> Read {
    dialects::check_start(file)?;
    // Builders put letters and licences before the first section.
    area.kept.maybe("preamble", file.up_to(ends_section).trim());
    while file.peek().is_some() && !file.rest().starts_with("#$") {
        let start = file.clone();
        let heading = if file.eat('#') { format!("#{}", file.peek_line()) } else { String::new() };
        let Some(name) = section_name(&heading) else {
            return start.expected("a section such as #ROOMS, or #$ to end the file");
        };
        dialects::check_section(file, name)?;
        file.advance(name.len());
        let format = &mut area.format;
        match name {
            "AREA" => header::area(file, area)?,
            "AREADATA" => header::area_data(file, area)?,
            "HELPS" => texts::helps(file, &mut area.helps)?,
            "SOCIALS" => texts::socials(file, &mut area.socials),
            "MOBILES" | "MOBOLD" => {
                records(file, &mut area.mobs, |file, vnum| mobs::mob(file, vnum, format))?
            }
            "OBJECTS" | "OBJOLD" => {
                records(file, &mut area.objects, |file, vnum| objects::object(file, vnum, format))?;
            }
            "ROOMS" => records(file, &mut area.rooms, rooms::room)?,
            "RESETS" => resets::resets(file, area)?,
            "SHOPS" => resets::shops(file, &mut area.shops)?,
            "SPECIALS" => resets::attachments(file, "special_procedures", area)?,
            "MOBPROGS" if file.peek() == Some('#') => records(file, &mut area.programs, program)?,
            "MOBPROGS" => resets::attachments(file, "mob_programs", area)?,
            _ => {
                let why = format!("the section #{name} is not known, and is only kept as text");
                report.warn(&file.place(), why);
                area.kept.push("unknown_sections", format!("#{name} {}", file.up_to(ends_section).trim()));
            }
        }
    }
    if file.rest().lines().any(|line| section_name(line).is_some()) {
        report.warn(&file.place(), "the sections after this end marker are left out");
    }
    Ok(())
}

fn ends_section(line: &str) -> bool {
    section_name(line).is_some() || line.starts_with("#$")
}

fn records<T>(
    file: &mut Scanner<'_>,
    all: &mut Vec<T>,
    mut read: impl FnMut(&mut Scanner<'_>, Vnum) -> Read<T>,
) -> Read {
    while !ends_section(file.peek_line()) {
        if !file.eat('#') {
            return file.expected("a # and the vnum of the next record, or #0 to end the section");
        }
        match file.number("a vnum")? {
            0 => break,
            vnum => all.push(read(file, vnum)?),
        }
    }
    Ok(())
}

fn program(file: &mut Scanner<'_>, vnum: Vnum) -> Read<Program> {
    let fields = Fields::default().with("script", file.string("a mob program")?);
    Ok(Program { sort: "mob_programs", vnum, fields })
}
