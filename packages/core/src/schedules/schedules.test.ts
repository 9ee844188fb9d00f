import { describe, expect, test } from "vitest";
import { withoutMarkers } from "../text.ts";
import { parseScheduleCommand } from "./command.ts";
import { readTiming } from "./read-timing.ts";
import { isSilence } from "./silence.ts";
import { slotsAfter } from "./slots.ts";

const slots = (words, after, count, zone = "UTC") =>
  Array.from(slotsAfter(readTiming(words), new Date(after), zone).take(count), (slot) =>
    slot.toISOString().slice(5, 16).replace("T", " "),
  );

describe("from Saturday 2 January 2027, noon", () => {
  test.each([
    ["every weekday at 9", "01-04 09:00", "01-05 09:00"],
    ["Weekdays at 9:30 a.m.", "01-04 09:30", "01-05 09:30"],
    ["every day at 9 and 17", "01-02 17:00", "01-03 09:00"],
    ["daily at 9am, 1pm and 5pm", "01-02 13:00", "01-02 17:00"],
    ["every Monday and Thursday at 2pm", "01-04 14:00", "01-07 14:00"],
    ["every mon, wed at noon", "01-04 12:00", "01-06 12:00"],
    ["every Friday 16:00", "01-08 16:00", "01-15 16:00"],
    ["every weekday morning", "01-04 09:00", "01-05 09:00"],
    ["every evening at 7", "01-02 19:00", "01-03 19:00"],
    ["every night at midnight", "01-03 00:00", "01-04 00:00"],
    ["every weekend", "01-03 09:00", "01-09 09:00"],
    ["weekly", "01-04 09:00", "01-11 09:00"],
    ["every week on Friday at 4pm", "01-08 16:00", "01-15 16:00"],
    ["every other Tuesday", "01-05 09:00", "01-19 09:00"],
    ["every 3 days at 8", "01-03 08:00", "01-06 08:00"],
    ["every 48h", "01-04 09:00", "01-06 09:00"],
    ["monthly", "02-01 09:00", "03-01 09:00"],
    ["every month on the 1st and 15th at 10", "01-15 10:00", "02-01 10:00"],
    ["on the last day of every month at 5pm", "01-31 17:00", "02-28 17:00"],
    ["every first Monday of the month", "01-04 09:00", "02-01 09:00"],
    ["every month on the last Friday", "01-29 09:00", "02-26 09:00"],
    ["hourly", "01-02 13:00", "01-02 14:00"],
    ["every 45 minutes", "01-02 12:45", "01-02 13:30"],
    ["every 20 hours", "01-02 20:00", "01-03 16:00", "01-04 12:00", "01-05 08:00"],
    ["every day 5pm", "01-02 17:00", "01-03 17:00"],
    ["every 2h 1-5pm", "01-02 13:00", "01-02 15:00", "01-03 13:00"],
    ["every 4h 9:30-5:30", "01-02 13:30", "01-03 09:30"],
    ["every two hours between 9 and 5", "01-02 13:00", "01-02 15:00", "01-03 09:00"],
    ["every 3h 22:00-06:00", "01-02 22:00", "01-03 01:00", "01-03 04:00", "01-03 22:00"],
    ["every 4 hours from 9am to 5pm on weekdays", "01-04 09:00", "01-04 13:00", "01-05 09:00"],
    ["every 4 hours on weekdays between 9 and 17", "01-04 09:00", "01-04 13:00", "01-05 09:00"],
    ["every day at 9 Asia/Kolkata", "01-03 03:30", "01-04 03:30"],
    ["every day at 9 (america/new_york)", "01-02 14:00", "01-03 14:00"],
    ["`0 18 * * 1-5`", "01-04 18:00", "01-05 18:00"],
    ["*/20 9 * * sun in Europe/Paris", "01-03 08:00", "01-03 08:20"],
  ])("%s", (words, ...expected) => {
    expect(slots(words, "2027-01-02T12:00Z", expected.length)).toEqual(expected);
  });
});

describe("when the clocks change", () => {
  test.each([
    ["America/New_York", "every day at 02:30", "2027-03-13T12:00Z", "03-14 07:00", "03-15 06:30"],
    ["America/New_York", "every day at 01:30", "2027-11-06T12:00Z", "11-07 05:30", "11-08 06:30"],
    ["America/New_York", "every day at 01:30", "2027-11-07T06:10Z", "11-08 06:30"],
    ["Australia/Lord_Howe", "every day at 02:15", "2027-10-02T00:00Z", "10-02 15:30", "10-03 15:15"],
    ["Australia/Lord_Howe", "every day at 01:45", "2027-04-03T00:00Z", "04-03 14:45", "04-04 15:15"],
    ["America/Santiago", "every day at midnight", "2027-09-04T12:00Z", "09-05 04:00", "09-06 03:00"],
  ])("a fixed time fires once: %s, %s, after %s", (zone, words, after, ...expected) => {
    expect(slots(words, after, expected.length, zone)).toEqual(expected);
  });

  test.each(["2027-03-14T05:10Z", "2027-11-07T04:10Z"])(
    "frequent work keeps its rhythm across %s",
    (start) => {
      for (const words of ["every 30 minutes", "*/30 * * * *"]) {
        let at = new Date(start);
        for (let slot = 0; slot < 8; slot++) {
          const [next] = slotsAfter(readTiming(words), at, "America/New_York");
          expect(next - at).toBe((slot === 0 ? 20 : 30) * 60_000);
          at = next;
        }
      }
    },
  );
});

test.each([
  ["every day at 7", /morning or evening/],
  ["every hour between 2 and 6", /morning or evening/],
  ["every minute", /every 5 minutes/],
  ["* * * * *", /every 5 minutes/],
  ["0,2 9 * * *", /every 5 minutes/],
  ["every 0 hours", /zero/],
  ["every 36 hours", /whole days/],
  ["0 9 31 2 *", /never comes/],
  ["61 9 * * *", /out of range/],
  ["every day at 25:00", /not a time/],
  ["every day at 9 between 10 and 17", /never comes/],
  ["every day at 9:15 and 17:30", /share their minutes/],
  ["every day at 9 Mars/Olympus", /not an IANA/],
])("%s is refused with its cause", (words, cause) => {
  expect(readTiming(words).fault).toMatch(cause);
});

const agents = [
  { id: "steph", name: "Steph", role: "" },
  { id: "ada-l", name: "Ada Lovelace", role: "" },
];
const parse = (text, inThread = false) => parseScheduleCommand(text, agents, inThread);

test.each([
  ["every weekday at 9, Steph: review the backlog", "steph", "0 9 * * MON,TUE,WED,THU,FRI"],
  ["Every day at 9:30 @steph: review the backlog", "steph", "30 9 * * *"],
  ["schedule every Monday, Thursday at 10, Ada Lovelace: review the backlog", "ada-l", "0 10 * * MON,THU"],
  ["Steph: every Monday, Thursday at 10, review the backlog", "steph", "0 10 * * MON,THU"],
  ["every day at 9 Steph review the backlog", "steph", "0 9 * * *"],
  ["every Monday, ask Ada Lovelace to review the backlog", "ada-l", "0 9 * * MON"],
  ["every day at 9\nSteph: review the backlog", "steph", "0 9 * * *"],
  ["every day at 9 - Steph: review the backlog", "steph", "0 9 * * *"],
  ["Steph every day at 9: review the backlog", "steph", "0 9 * * *"],
  ["Steph: daily at 9, review the backlog", "steph", "0 9 * * *"],
  ["`0 9 * * 1`, Steph: review the backlog", "steph", "0 9 * * 1"],
])("%s is a schedule", (text, agent, cron) => {
  expect(parse(text)).toMatchObject({ type: "make", agent, text: "review the backlog", timing: { cron } });
});

test.each([
  ["every day at 9, Stef: do it", /no agent called “Stef”/],
  ["every blue moon, Steph: do it", /could not read when/],
  ["every day at 9 EST, Steph: do it", /could not read when/],
  ["daily at 9 EST, Steph: do it", /could not read when/],
  ["Steph: every day at 9 EST, do it", /could not read when/],
  ["every day at 9, Steph and Ada: do it", /one agent/],
  ["every day at 9: do it", /Who should do it/],
  ["every day at 9, Steph:", /What should be done/],
])("%s gets a question", (text, question) => {
  expect(parse(text).question).toMatch(question);
});

test.each([
  ["every user gets lost: fix the menu", false],
  ["Steph: every button is too small, fix that", false],
  ["every day Steph posts too much", false],
  ["remove S3", true],
  ["Monday", false],
  ["every Monday", true],
  ["remove the pricing schedule", true],
  ["pause steph", false],
])("%s is not about schedules", (text, inThread) => {
  expect(parse(text, inThread)).toBeNull();
});

test.each([
  ["HEARTBEAT_OK", true],
  ["**NO_REPLY**", true],
  ["_NO_REPLY_", true],
  ["All quiet. HEARTBEAT\\_OK", true],
  ["All quiet. HEARTBEAT_OK", true],
  ["The site is down.", false],
  ["I cannot say HEARTBEAT_OK, since the site is down.", false],
  [`${"The site is down. ".repeat(30)}HEARTBEAT_OK`, false],
])("silence %#", (result, expected) => {
  expect(isSilence(result)).toBe(expected);
});

test.each([
  ["**NO_REPLY**", ""],
  ["`REPLY_SKIP`.", ""],
  ["HEARTBEAT_OK ✅", ""],
  ["Done. **HEARTBEAT_OK**", "Done."],
  ["Done. [ANNOUNCE_SKIP]", "Done."],
  ["Done. NO\\_REPLY.", "Done."],
  [
    "Sent from NO_REPLY@shop.test, as NO_REPLY_ADDRESS says.",
    "Sent from NO_REPLY@shop.test, as NO_REPLY_ADDRESS says.",
  ],
  ["👍", "👍"],
])("a person reads %j as %j", (written, read) => {
  expect(withoutMarkers(written)).toBe(read);
});
