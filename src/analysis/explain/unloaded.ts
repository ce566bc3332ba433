import { isFatal } from "../../base/finding.js";
import { formatSpan } from "../../base/source.js";
import { applyEdits } from "../../config/edit/apply-edits.js";
import type { Attempt } from "./find-fix.js";
import { capacitySumMends, safeMends } from "./levers/mends.js";
import type { Unloaded } from "./situation.js";

/** Why a refresh would not take the files that the cluster has yet to load. */
export function refusedRefreshNotes({ loaded }: Unloaded): string[] {
  return loaded.findings
    .filter(isFatal)
    .map(
      ({ span, message }) =>
        `the cluster runs on its old files, because a refresh is refused: ${message} (${formatSpan(span)})`,
    );
}

/** Tries the files as they are on disk, mended if they do not load. The edits, if any, are to those files. */
export function tryRefresh(unloaded: Unloaded): Attempt | undefined {
  const { loaded } = unloaded;
  const edits = [...safeMends(loaded), ...capacitySumMends(loaded)];
  const outcomes = unloaded.replay(applyEdits(loaded.files, edits).contents);
  return outcomes && { edits, outcomes };
}
