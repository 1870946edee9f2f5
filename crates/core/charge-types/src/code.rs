//! Every reason to hold or refuse, each with one fixed message that gives the next step.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

macro_rules! codes {
    ($($variant:ident $name:literal $message:expr,)*) => {
        /// A stable reason to hold or refuse.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Code {
            $(#[doc = concat!("`", $name, "`")] #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            /// Every code, in the order of the published table.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The stable snake_case name.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What happened, and what to do next.
            pub fn message(self) -> &'static str {
                match self { $(Self::$variant => $message,)* }
            }
        }
    };
}

/// The contract fixes this text.
const GATE_VERSION: &str = "Calendar charge gate version is unsupported. Update the installed host charging reader for the retained schema; preserve all charge-state and notice records. Never reset a gate, erase history or replay an old command.";

codes! {
    ConfigUnreadable "config_unreadable" "The config file cannot be read. Create it, or name it with --config or CHARGE_CONFIG.",
    ConfigExposed "config_exposed" "The config file holds the gateway token but is not private. Make this user its owner and run chmod 600 on it.",
    ConfigInvalid "config_invalid" "The config file has a mistake. Correct it and run again.",

    StoreUnsafe "store_unsafe" "The tessie-authority store is missing or not private. Run as its owner; `charge-status check` names the folder or file to repair. Keep every record.",
    StoreUnavailable "store_unavailable" "The tessie-authority store could not be read or written. Check the disk's free space and health, then poll again. Keep every record.",
    StoreFileSystem "store_file_system_unsupported" "The store's file system cannot rename a file on the condition that the name is free, which is how a command is kept from being sent twice. Move DATA_DIR to a local disk, such as ext4, XFS or Btrfs. Keep every record.",
    Busy "charge_busy" "Another charging command holds the store. Let it finish; the next poll carries on.",
    RecordChanged "charge_record_changed" "A record changed while it was in use and was left alone. Stop any other writer, such as the host's own charging plug-in, and poll again.",
    RecordTooLarge "charge_record_too_large" "The charge record would pass 1 MiB or 2,000 legs. Remove surplus drive blocks from the calendar.",
    TooManyGates "charge_gate_limit" "The store holds over 200,000 charge and notice records. Find and stop what writes them. Keep every record.",

    PolicyInvalid "policy_invalid" "policy.json is missing or has a mistake. Correct it as the host operator; `charge-status check` tests it.",
    PolicyVersion "policy_version" "The policy version is unsupported; this reader accepts 2 and 3. Install a reader for it, and never downgrade or clear the policy.",
    Unenrolled "charge_unenrolled" "Calendar charging is not enrolled. Once the owner has decided, run `charge-enroll` as the host operator.",
    EnrollmentVersion "charge_enrollment_version" "The charging enrollment is not schema 2 and gives no authority. As the host operator, replace an older one by running `charge-enroll` on the owner's decision; a newer one needs a newer reader.",
    EnrollmentInvalid "charge_enrollment_invalid" "The charging enrollment has a mistake. Correct it as the host operator; `charge-enroll --edit` opens the one in the policy.",

    DatabaseUnreadable "host_database_unreadable" "The host's store/messages.db cannot be read. Check data_dir, and that this user can open the database with its -wal and -shm files.",
    HomeZoneUnknown "home_timezone_unknown" "The host has no valid home zone. Set tz_state.home_tz to an IANA name, at tz_state schema 4.",
    HomeZoneMismatch "home_timezone_mismatch" "The enrollment's home_timezone is not the host's home zone. Correct whichever is wrong; retained records stay bound to their zone.",
    MainGroupUnknown "main_group_unknown" "The host does not have exactly one Telegram main group with a valid folder. Correct registered_groups.",
    OwnerMismatch "owner_chat_mismatch" "The enrollment's owner_chat is not the host's Telegram main group. Correct whichever is wrong.",
    ContractsMissing "charge_contracts_missing" "The v2 host and consumer contracts or their scripts are not installed as regular files. Install them under plugins_dir; `charge-status check` names each.",
    AuthorityChanged "charge_authority_changed" "The policy or the host changed during this run, so it stopped. The next poll uses the new settings.",

    StateVersion "charge_state_version" GATE_VERSION,
    NoticeVersion "charge_notice_version" GATE_VERSION,
    JournalVersion "journal_version" "A command journal has an unsupported version. Install a reader for it; keep the journal and never repeat its command.",
    StateInvalid "charge_state_invalid" "A charge-state record is malformed or misnamed; `charge-status check` names it. Put back its true bytes from a backup. Never reset or erase a gate.",
    NoticeInvalid "charge_notice_invalid" "A charge-notice record is malformed or misnamed; `charge-status check` names it. Put back its true bytes from a backup. Never reset or erase a gate.",
    JournalInvalid "journal_invalid" "A command journal is malformed or belongs to another command; `charge-status check` names it. Put back its true bytes from a backup, and never repeat its command.",
    GateBinding "charge_gate_binding" "A retained record is bound to another home zone or owner chat, and a new enrollment will not clear it. Return the host to that zone and owner; `charge-status check` names the record. Keep every record.",

    GatewayUnreachable "gateway_unreachable" "The gateway cannot be reached or is not the one trusted. See that it runs; `charge-status check` names the cause.",
    GatewayDenied "gateway_denied" "The gateway refused a request. Grant this agent Calendar reads, Maps and Tessie without manual approval; `charge-status check` shows which one fails.",
    ProviderTimeout "provider_timeout" "A provider read took over 10 seconds. If this repeats, look for a gateway rule that asks for approval.",
    ReplyTooLarge "provider_reply_too_large" "A provider reply passed 16 MiB, or 5,000 drives or capacity points, and was dropped. If this repeats, run `charge-status check`.",
    CalendarUnavailable "calendar_unavailable" "Google Calendar did not give a complete, readable answer. The next poll tries again; if this repeats, check the gateway's Calendar connection.",
    MapsUnavailable "maps_unavailable" "Google Maps did not give a readable answer. The next poll tries again; if this repeats, check the gateway's Maps key and its billing.",
    TessieUnavailable "tessie_unavailable" "Tessie did not give a readable answer. The next poll tries again; if this repeats, check the gateway's Tessie token and the subscription.",
    ClockWrong "clock_wrong" "The host's clock is over an hour from Google Calendar's, so no command was sent. Set the clock, and check that NTP runs.",

    DriveBlockInvalid "drive_block_invalid" "A drive block has broken metadata or an unsupported schema. Let the drive engine rewrite it, or delete it; `charge-status plan` names it.",
    DriveBlocksConflict "drive_blocks_conflict" "Two blocks of one drive disagree. Wait for the drive engine's next sweep, or delete the wrong one; `charge-status plan` names them.",
    TooManyLegs "too_many_legs" "The calendar has over 2,000 drives, 4 MiB of drive blocks or 40 pages for today and tomorrow. Remove the surplus blocks.",
    TooManyVehicles "too_many_vehicles" "The Tessie account has over 100 active vehicles. Archive those that are not in use.",
    MappingConflict "vehicle_mapping_conflict" "The enrollment maps one drive to different cars. Correct event_vehicles or person_vehicles; `charge-status plan` names the drive.",
    DriverUnmapped "driver_unmapped" "A drive names a driver who has no car. Add the driver to person_vehicles; `charge-status plan` names the drive.",
    VehicleNotAdmitted "vehicle_not_admitted" "A vehicle is not among those that the policy admits from Tessie's active fleet. Use an exact alias or VIN; `charge-status check` lists them. If the car was sold, remove it with `charge-enroll --edit`, then run `charge-enroll --abandon-trip`.",

    RouteUnknown "route_unknown" "Maps cannot route one of this car's drives. Correct the meeting's address; `charge-status plan` names the drive.",
    RouteMismatch "route_mismatch" "Maps and the drive engine disagree widely on how long one of this car's drives takes, so one of them has found the wrong place. Give the meeting a full address; `charge-status plan` names the drive.",
    StateStale "vehicle_state_stale" "Tessie's cached state is too old, or dated in the future. Check the host's clock, or open the Tesla app to refresh the car.",
    LimitOutOfRange "charge_limit_out_of_range" "The car reports a charge limit outside 50 to 100. Set it in the Tesla app.",
    ChargingUnknown "charging_state_unknown" "The car does not say whether it is plugged in. Check the cable; the next poll looks again.",
    CapacityUnknown "capacity_unmeasured" "Tessie has no battery capacity from the last 90 days. Charge the car by 5 kWh or more so that it records one.",
    ConsumptionUnknown "consumption_unmeasured" "Tessie has under 20 km of usable driving from the last 30 days, or its energy is implausible. Set the limit by hand until the car has driven more.",
    ForecastInvalid "forecast_invalid" "The measurements or the route give no sensible forecast. Check them with `charge-status plan`.",
    BaselineMismatch "daily_limit_mismatch" "The car's limit is not the enrolled daily_limit_percent. Set the car to that limit, or change it with `charge-enroll --daily-limit`.",
    EarlierEpochRaised "earlier_epoch_raised" "An earlier enrollment may have left this car's limit raised. Set the car back to its daily limit, or make its present limit the daily one with `charge-enroll --daily-limit`.",
    LegUnknown "retained_leg_unknown" "A drive that the limit was raised for cannot be re-read, so the limit stays up. Check Calendar access; if the block is gone for good, set the car back to its daily limit and run `charge-enroll`.",
    Deferred "poll_deferred" "The poll ran out of time before this step. The next poll carries on.",
    FactsChanged "preflight_changed" "The calendar, the fleet or the evening changed just before the command, so it was not sent. The next poll plans afresh.",
    Unconfirmed "command_unconfirmed" "Tessie accepted the command but does not show the new limit yet. Later polls look again and never resend it. If it never shows, set the car back to its daily limit after the trip and run `charge-enroll`.",
    Refused "command_refused" "Tessie reported that the command failed; it is never resent. See that the car has the limit that any trip needs. After the trip, set it back to its daily limit and run `charge-enroll`.",
    Uncertain "command_uncertain" "The command's effect is unknown; it is never resent. Check Tessie's virtual key, and that the car has the limit that any trip needs. After the trip, set it back to its daily limit and run `charge-enroll`.",
    OwnerOverride "manual_limit_changed" "The limit was changed by hand, so this car is left alone. To resume, set the car back to its daily limit in the Tesla app and run `charge-enroll`.",

    RequestInvalid "charge_request_invalid" "The request is not a tessie_charge_request with an exact poll, status or estimate payload. Correct the caller.",
    RequestVersion "charge_request_version" "The request's payload version is unsupported. Send schema_version 1.",
    SourceNotMain "charge_source_denied" "Only the Telegram main group may make charging requests. Send it from that group.",
    DistanceInvalid "distance_out_of_range" "The distance is out of range. Give a number from 0 to 100000 km.",
    DepartureInvalid "departure_out_of_range" "The departure is out of range. Give a time within 14 days of now, with its offset, such as 2027-01-15T08:00:00-06:00.",
    DepartureMalformed "departure_malformed" "The departure is not an ISO time with a zone. Give one such as 2027-01-15T08:00-06:00.",
    ConfirmationMismatch "confirmation_mismatch" "The confirmation does not match, and nothing was changed. Pass --confirm with the car's alias followed by :set_charge_limit.",
    EnrollmentUnreadable "enrollment_file_unreadable" "The enrollment's file cannot be read or written, and nothing was changed. Check its name; `charge-status draft > enrollment.json` makes one.",
    EditorFailed "editor_failed" "The editor did not end well, and nothing was changed. Set VISUAL or EDITOR to one that works.",
    NotConfirmed "enrollment_declined" "The answer was not yes, and nothing was changed. Run it again when the owner has decided.",
    TripUnderWay "trip_under_way" "A car is still raised for a trip, or may be, and would never be restored. Wait until it has been, or set its daily limit by hand. To go on anyway, as for a sold car, pass --abandon-trip.",
    DailyLimitInDoubt "daily_limit_in_doubt" "A car shows another limit than its daily one, and a new enrollment would keep that for good. Set the car back first, or keep it with --accept-limits or --daily-limit.",
    AssignmentsFull "event_vehicles_full" "event_vehicles can hold 1,000 entries. Remove past ones with `charge-enroll --assign ID=`.",
    EpochReused "enrollment_id_reused" "An earlier enrollment had this enrollment_id, and its old records would come back to life. Run `charge-enroll` without --from, or give a new id.",
    DailyLimitChanged "daily_limit_needs_new_epoch" "A car's daily limit is recorded once for each enrollment_id, so daily_limit_percent cannot change under the same one. Use `charge-enroll --daily-limit`, or give a new id.",
    PolicyChanged "policy_changed" "policy.json changed after it was read, and was left as it is. Run `charge-enroll` again.",
    PolicyWriteFailed "policy_write_failed" "The disk failed while the policy was being written. Check its free space and health, then run `charge-status check`.",
    TooLittleHistory "backtest_history_short" "No day of 50 km or more follows 30 days with at least 5 drives and 100 km. Ask for more --days, or drive on.",
    HomeLabelUnseen "home_label_unseen" "Tessie shows none of home_saved_locations for this car, now or in its recent drives, and without one a trip is never restored. `charge-status draft` lists its labels; or check again with the car at home.",
    ChargeRateUnset "charge_rate_unset" "charge_rate_kw is null, so a scheduled charge that is too slow goes unnoticed. Set it with `charge-enroll --edit`.",
    ChargeRateDiffers "charge_rate_differs" "charge_rate_kw is a fifth or more away from the recent charges at home. Correct it with `charge-enroll --edit`.",
    OutboxUnavailable "outbox_unavailable" "The main group's IPC folders are missing, are links or are closed to this user, so a notice would be lost. Start the host once, and run as a user that can write there.",
    HostTaskActive "host_task_active" "A host task polls for charging too. If cron runs charge-poll, pause that task; do not delete it, since the host would recreate it as active.",
    HostTaskSparse "host_task_sparse" "A host task polls less often than every 30 minutes in the home evening. Pause it if cron runs charge-poll; otherwise schedule it as */15 * * * *.",
    HostTaskUnpinned "host_task_unpinned" "A host task for charging is not pinned to the home zone, so its hours move with the host's clock or the owner's travel. Give it the home zone's IANA name, or pause it if cron runs charge-poll.",
    HostUnsupported "host_unsupported" "This is an upstream NanoClaw or a public fork, which has no home zone and no Tessie store, and so does not fit. Calendar charging needs jbaruch's NanoClaw runtime; check that data_dir is that host's.",
    HistoryUnavailable "history_unavailable" "The history of polls cannot be read or written. Charging carries on without it. Set state_dir to a folder that this user can write, with a private history folder in it.",
    HistoryDamaged "history_damaged" "Some of the history cannot be read, and is left out. No decision depends on it; delete that day's file to end this warning.",
    HistoryExposed "history_exposed" "state_dir lies where agents can read, and the history tells when the owner is away. Move it out of the host's folders.",
    NoRecentPoll "no_recent_poll" "No poll has run in the last hour. Check the cron job or the timer, and that it runs as this user with this config.",
    OpenFilesLimit "open_files_limit" "The process ran out of open files. Raise its limit to at least 64, with ulimit -n or LimitNOFILE.",
    MemoryLimit "memory_limit" "The process was refused memory or a thread. Allow it 256 MiB of data and 512 MiB of address space, with ulimit -d and -v, and a few threads, with ulimit -u or TasksMax.",
    OutputFailed "output_failed" "The output could not be written, although the work itself may be done. Check the disk or the pipe that it goes to.",
    SignalsUnavailable "signals_unavailable" "The system did not let the process handle signals, so nothing was done. Check that rt_sigaction is allowed here.",
    RandomUnavailable "random_unavailable" "The system gave no random bytes for a request id. Check that getrandom is allowed here.",
}

impl Code {
    /// The code for an error that comes from a limit on this process, and so is not the fault of
    /// the disk or the network that was in use.
    pub fn of_process_limit(error: &io::Error) -> Option<Self> {
        // The standard library has no `ErrorKind` for these two, which are the same on every Unix.
        const ENFILE: i32 = 23;
        const EMFILE: i32 = 24;
        match (error.raw_os_error(), error.kind()) {
            (Some(ENFILE | EMFILE), _) => Some(Self::OpenFilesLimit),
            (_, io::ErrorKind::OutOfMemory) => Some(Self::MemoryLimit),
            _ => None,
        }
    }

    /// Whether a person typed the input at fault, and so is told the field and the rule.
    pub(crate) fn is_about_typed_input(self) -> bool {
        matches!(
            self,
            Self::ConfigUnreadable
                | Self::ConfigExposed
                | Self::ConfigInvalid
                | Self::PolicyInvalid
                | Self::PolicyVersion
                | Self::EnrollmentVersion
                | Self::EnrollmentInvalid
                | Self::EnrollmentUnreadable
                | Self::EditorFailed
                | Self::TripUnderWay
                | Self::DailyLimitInDoubt
                | Self::AssignmentsFull
                | Self::PolicyWriteFailed
                | Self::HistoryUnavailable
                | Self::HistoryDamaged
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
