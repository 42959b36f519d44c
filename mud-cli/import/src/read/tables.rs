//! What the numbers and bits in the files stand for. Where dialects mean the same, they use the same word.

use crate::model::Flags;

/// Names in the order of their numbers, with spaces between them. `-` has no name.
#[derive(Clone, Copy)]
pub struct Table(&'static str);

impl Table {
    fn get(self, number: i64) -> Option<&'static str> {
        self.0.split(' ').nth(usize::try_from(number).ok()?).filter(|&name| name != "-")
    }

    pub fn name(self, number: i64) -> String {
        self.get(number).map_or_else(|| format!("unknown_{number}"), str::to_owned)
    }

    /// The name for a field that is a number in some versions and a word in others.
    pub fn name_or_word(self, word: &str) -> String {
        word.parse().map_or_else(|_| word.to_lowercase(), |number| self.name(number))
    }

    pub fn flags(self, bits: u128) -> Flags {
        let set = (0..128 - i64::from(bits.leading_zeros())).filter(|bit| bits >> bit & 1 == 1);
        Flags(set.map(|bit| self.get(bit).map_or_else(|| format!("bit_{bit}"), str::to_owned)).collect())
    }
}

/// Where the two branches of the family differ.
pub struct Family {
    /// The letter for the first bit.
    pub first: char,
    pub rooms: Table,
    pub sectors: Table,
    /// The flags of each kind of door, from 1.
    pub doors: [&'static [&'static str]; 4],
    pub mobs: Table,
    pub kinds: Table,
    pub objects: Table,
    pub bonuses: Table,
    pub attacks: Table,
}

pub const CIRCLE: Family = Family {
    first: 'a',
    rooms: Table(
        "dark death no_mob indoors safe soundproof no_track no_magic tunnel private gods_only house house_crash \
         atrium olc bfs_mark world_map",
    ),
    sectors: Table("inside city field forest hills mountain shallow_water deep_water air underwater"),
    doors: [&[], &["pickproof"], &["hidden"], &["pickproof", "hidden"]],
    mobs: Table(
        "special sentinel scavenger npc aware aggressive stay_area wimpy aggressive_to_evil aggressive_to_good \
         aggressive_to_neutral memory helper no_charm no_summon no_sleep no_bash no_blind no_kill",
    ),
    kinds: Table(
        "- light scroll wand staff weapon furniture missile treasure armour potion clothing other trash trap \
         container note drink key food money pen boat fountain",
    ),
    objects: Table(
        "glow hum no_rent no_donate no_invisible invisible magic no_drop bless anti_good anti_evil anti_neutral \
         anti_mage anti_cleric anti_thief anti_warrior no_sell quest",
    ),
    bonuses: Table(
        "none strength dexterity intelligence wisdom constitution charisma class level age weight height mana \
         health movement gold experience armour_class to_hit damage save_paralysis save_rod save_petrification \
         save_breath save_spell",
    ),
    attacks: Table("hit sting whip slash bite bludgeon crush pound claw maul thrash pierce blast punch stab"),
};

pub const MERC: Family = Family {
    first: 'A',
    rooms: Table(
        "dark - no_mob indoors - - - - - private safe solitary pet_shop no_recall implementors_only gods_only \
         heroes_only newbies_only law nowhere",
    ),
    sectors: Table("inside city field forest hills mountain shallow_water deep_water underwater air desert"),
    doors: [&[], &["pickproof"], &["no_pass"], &["pickproof", "no_pass"]],
    mobs: Table(
        "npc sentinel scavenger - - aggressive stay_area wimpy pet train practice - - - undead - cleric mage thief \
         warrior no_align no_purge outdoors - indoors - healer gain update_always changer",
    ),
    kinds: Table(
        "- light scroll wand staff weapon - - treasure armour potion clothing furniture trash - container - drink \
         key food money - boat npc_corpse pc_corpse fountain pill protect map portal warp_stone room_key gem \
         jewelry jukebox",
    ),
    objects: Table(
        "glow hum dark lock evil invisible magic no_drop bless anti_good anti_evil anti_neutral no_remove inventory \
         no_purge rot_death visible_on_death - non_metal no_locate melt_drop had_timer sell_extract - burn_proof \
         no_uncurse",
    ),
    bonuses: Table(
        "none strength dexterity intelligence wisdom constitution sex class level age height weight mana health \
         movement gold experience armour_class to_hit damage save_paralysis save_rod save_petrification \
         save_breath save_spell spell",
    ),
    attacks: Table(
        "hit slice stab slash whip claw blast pound crush grep bite pierce suction beating digestion charge slap \
         punch wrath magic divine cleave scratch peck peckb chop sting smash shbite flbite frbite acbite chomp",
    ),
};

pub const WEAR: Table = Table(
    "take finger neck body head legs feet hands arms shield about waist wrist wield hold no_sacrifice float",
);
pub const CONTAINERS: Table = Table("closeable pickproof closed locked put_on");
pub const LIQUIDS: Table = Table(
    "water beer wine ale dark_ale whisky lemonade firebreather local_speciality slime_mould_juice milk tea coffee \
     blood salt_water clear_water",
);
pub const POSITIONS: Table =
    Table("dead mortally_wounded incapacitated stunned sleeping resting sitting fighting standing");

/// tbaMUD's are the same, a bit further up.
pub const CIRCLE_AFFECTS: Table = Table(
    "blind invisible detect_alignment detect_invisible detect_magic sense_life water_walk sanctuary group curse \
     infravision poison protect_evil protect_good sleep no_track flying scuba sneak hide - charm",
);
pub const TBA_ZONES: Table = Table("closed no_immortals quest grid no_build no_astral world_map");

pub const MERC_AFFECTS: Table = Table(
    "blind invisible detect_evil detect_invisible detect_magic detect_hidden detect_good sanctuary faerie_fire \
     infravision curse - poison protect_evil protect_good sneak hide sleep charm flying pass_door haste calm plague \
     weaken dark_vision berserk swim regeneration slow",
);
pub const ROM_TACTICS: Table = Table(
    "area_attack backstab bash berserk disarm dodge fade fast kick kick_dirt parry rescue tail trip crush \
     assist_all assist_alignment assist_race assist_players assist_guard assist_vnum",
);
pub const ROM_HARMS: Table = Table(
    "summon charm magic weapon bash pierce slash fire cold lightning acid poison negative holy energy mental \
     disease drowning light sound - - - wood silver iron",
);
