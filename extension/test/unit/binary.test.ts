import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { findBinary } from "../../src/backend/binary";

test("a missing bundled program is not blamed on the setting", async () => {
  await expect(findBinary(tmpdir(), "")).rejects.toMatchObject({ fromSetting: false, message: "there is no such file" });
});

test("a setting that names some other program is refused", async () => {
  await expect(findBinary(tmpdir(), process.execPath)).rejects.toMatchObject({
    fromSetting: true,
    message: "it is some other program",
  });
});
