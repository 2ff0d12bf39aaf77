// Generated from the Go types by `npm run generate`. Do not edit.

export interface Methods {
  "freshet/getEntry": { params: GetEntryParams; result: EntryResult };
  "freshet/listEntries": { params: ListEntriesParams; result: EntryList };
  "freshet/listNodes": { params: ListNodesParams; result: NodeList };
  "freshet/search": { params: SearchParams; result: SearchResult };
  "freshet/gatherContext": { params: GatherParams; result: Gathered };
  "freshet/createEntry": { params: CreateParams; result: WriteResult };
  "freshet/updateEntry": { params: UpdateParams; result: WriteResult };
  "freshet/moveEntries": { params: MoveParams; result: Spans };
  "freshet/undoChanges": { params: Spans; result: EntryList };
  "freshet/deleteEntries": { params: DeleteParams; result: EntryList };
  "freshet/restoreEntries": { params: EntryIDs; result: EntryList };
  "freshet/purgeEntries": { params: PurgeParams; result: Purged };
  "freshet/getHistory": { params: HistoryParams; result: History };
  "freshet/listChanges": { params: ChangesParams; result: ChangeList };
  "freshet/getRefresh": { params: GetRefreshParams; result: Refresh };
  "freshet/listRefreshes": { params: ListRefreshesParams; result: RefreshList };
  "freshet/claimRefresh": { params: ClaimParams; result: Brief };
  "freshet/resolveRefresh": { params: ResolveParams; result: Resolved };
  "freshet/reopenRefresh": { params: ReopenParams; result: Refresh };
  "freshet/describeFolder": { params: FolderParams; result: FolderInfo };
  "freshet/outlineTab": { params: FolderParams; result: Outline };
  "freshet/readDocument": { params: ReadDocumentParams; result: Document };
  "freshet/saveDocument": { params: SaveDocumentParams; result: WriteResult };
  "freshet/findDestinations": { params: DestinationParams; result: Destinations };
  "freshet/moveToFile": { params: ToFileParams; result: Moved };
  "freshet/moveToStore": { params: ToStoreParams; result: Moved };
  "freshet/audit": { params: AuditParams; result: Audited };
  "freshet/verify": { params: VerifyParams; result: Verified };
  "freshet/citedChanges": { params: StatementParams; result: CitedChanges };
  "freshet/findStatements": { params: FindStatementsParams; result: FoundStatements };
  "freshet/addCitations": { params: AddCitationsParams; result: VerdictResult };
  "freshet/auditPrompt": { params: AuditParams; result: Prompt };
  "freshet/flag": { params: FlagParams; result: Flagged };
  "freshet/check": { params: CheckParams; result: Checked };
  "freshet/flagFinding": { params: FindingParams; result: Flagged };
  "freshet/dismissFinding": { params: FindingParams; result: Dismissal };
  "freshet/undoDismissal": { params: Dismissal; result: NoParams };
  "freshet/survey": { params: SurveyParams; result: Survey };
  "freshet/fixFinding": { params: FindingParams; result: AppliedFixes };
  "freshet/previewFixes": { params: NoParams; result: FixPreview };
  "freshet/applyFixes": { params: ApplyFixesParams; result: AppliedFixes };
  "freshet/undoFixes": { params: AppliedFixes; result: NoParams };
  "freshet/findMentions": { params: FolderParams; result: Mentions };
  "freshet/status": { params: NoParams; result: Summary };
  "freshet/teamStatus": { params: NoParams; result: TeamStatus };
  "freshet/joinTeam": { params: JoinParams; result: Joined };
  "freshet/leaveTeam": { params: NoParams; result: TeamStatus };
  "freshet/consoleLink": { params: NoParams; result: ConsoleLink };
  "freshet/repairPrompt": { params: PromptParams; result: Prompt };
}

/** A team server's API. */
export interface Operations {
  getEntry: { params: GetEntryParams; result: EntryResult };
  listEntries: { params: ListEntriesParams; result: EntryList };
  listNodes: { params: ListNodesParams; result: NodeList };
  search: { params: SearchParams; result: SearchResult };
  gatherContext: { params: GatherParams; result: Gathered };
  createEntry: { params: CreateParams; result: WriteResult };
  updateEntry: { params: UpdateParams; result: WriteResult };
  moveEntries: { params: MoveParams; result: Spans };
  undoChanges: { params: Spans; result: EntryList };
  deleteEntries: { params: DeleteParams; result: EntryList };
  restoreEntries: { params: EntryIDs; result: EntryList };
  purgeEntries: { params: PurgeParams; result: Purged };
  getHistory: { params: HistoryParams; result: History };
  listChanges: { params: ChangesParams; result: ChangeList };
  copyChanges: { params: CopyParams; result: CopyPage };
  getRefresh: { params: GetRefreshParams; result: Refresh };
  listRefreshes: { params: ListRefreshesParams; result: RefreshList };
  requestRefresh: { params: FlagParams; result: Flagged };
  agreeRefresh: { params: AgreeParams; result: Refresh };
  claimRefresh: { params: ClaimParams; result: Brief };
  resolveRefresh: { params: ResolveParams; result: Resolved };
  permitRepair: { params: PermitParams; result: Permitted };
  reopenRefresh: { params: ReopenParams; result: Refresh };
  dismissFindings: { params: FlagParams; result: Refresh };
  writeBatch: { params: BatchParams; result: Batched };
  listSourceFiles: { params: NoParams; result: SourceFiles };
  getFileRecords: { params: FilesParams; result: FileRecords };
  handToSections: { params: Handovers; result: EntryList };
  takeFromSections: { params: Takeovers; result: EntryList };
  planRecords: { params: RecordsParams; result: ImportReport };
  importRecords: { params: RecordsParams; result: ImportReport };
  undoImport: { params: NoParams; result: Undone };
  exportRecords: { params: Page; result: RecordList };
  getHealth: { params: NoParams; result: Health };
  describeTeam: { params: NoParams; result: Team };
  listMembers: { params: NoParams; result: MemberList };
  inviteMember: { params: RoleParams; result: Invited };
  setRole: { params: RoleParams; result: Member };
  revokeMember: { params: MemberParams; result: Member };
  listTokens: { params: NoParams; result: TokenList };
  createToken: { params: TokenParams; result: Issued };
  revokeToken: { params: TokenID; result: Token };
  createConsoleLink: { params: NoParams; result: Issued };
}

export const writingMethods: (keyof Methods)[] = [
  "freshet/createEntry",
  "freshet/updateEntry",
  "freshet/moveEntries",
  "freshet/undoChanges",
  "freshet/deleteEntries",
  "freshet/restoreEntries",
  "freshet/purgeEntries",
  "freshet/claimRefresh",
  "freshet/resolveRefresh",
  "freshet/reopenRefresh",
  "freshet/saveDocument",
  "freshet/moveToFile",
  "freshet/moveToStore",
  "freshet/verify",
  "freshet/addCitations",
  "freshet/flag",
  "freshet/flagFinding",
  "freshet/dismissFinding",
  "freshet/undoDismissal",
  "freshet/fixFinding",
  "freshet/applyFixes",
  "freshet/undoFixes",
];

export const changedNotification = "freshet/didChange";

export const filesNotification = "freshet/filesChanged";

export const saveRequest = "freshet/saveFile";

/** Wide enough for every format. The backend decides which of these really are instruction files. */
export const instructionGlobs = [
  "**/.agent/rules/**/*.md",
  "**/.agents/rules/**/*.md",
  "**/.agents/skills/**/*SKILL.md",
  "**/.amazonq/rules/**/*.md",
  "**/.augment/rules/**/*.md",
  "**/.claude/agents/**/*.md",
  "**/.claude/commands/**/*.md",
  "**/.claude/rules/**/*.md",
  "**/.claude/skills/**/*SKILL.md",
  "**/.clinerules",
  "**/.clinerules/**/*.md",
  "**/.clinerules/**/*.txt",
  "**/.clinerules/workflows/**/*.md",
  "**/.codex/skills/**/*SKILL.md",
  "**/.continue/rules/**/*.md",
  "**/.cursor/commands/**/*.md",
  "**/.cursor/rules/**/*.mdc",
  "**/.cursor/skills/**/*SKILL.md",
  "**/.cursorrules",
  "**/.devin/rules/**/*.md",
  "**/.gemini/skills/**/*SKILL.md",
  "**/.github/agents/**/*.md",
  "**/.github/copilot-instructions.md",
  "**/.github/instructions/**/*.instructions.md",
  "**/.github/prompts/**/*.prompt.md",
  "**/.junie/guidelines.md",
  "**/.kiro/steering/**/*.md",
  "**/.roo/rules-*/**/*.md",
  "**/.roo/rules-*/**/*.txt",
  "**/.roo/rules/**/*.md",
  "**/.roo/rules/**/*.txt",
  "**/.serena/memories/**/*.md",
  "**/.windsurf/rules/**/*.md",
  "**/.windsurfrules",
  "**/AGENTS.md",
  "**/AGENTS.override.md",
  "**/CLAUDE.local.md",
  "**/CLAUDE.md",
  "**/GEMINI.md",
  "**/SKILL.md",
];

export type Action = "create" | "edit" | "move" | "delete" | "restore" | "revert";

export type Activation = "auto" | "on_request";

export interface AddCitationsParams {
  id: string;
  cites: string[];
}

export interface AgeBand {
  from_days: number;
  tasks: number;
}

export interface AgreeParams {
  refresh_id: string;
  note?: string;
}

export interface AppliedFixes {
  files: FixedText[];
  entries: Span[];
  tasks: string[];
}

export interface ApplyFixesParams {
  reviewed: string;
}

export type Audience = "machine" | "team" | "repository";

export interface AuditParams {
  paths?: string[];
  all?: boolean;
}

export interface Audited {
  statements: Statement[];
  counts: Tally;
  unchecked: string[];
}

export interface Author {
  person: string;
  assistant?: string;
  branch?: string;
  commit?: string;
}

export interface BatchParams {
  updates?: UpdateParams[];
  verdicts?: ResolveParams[];
  flags?: FlagParams[];
}

export interface Batched {
  flagged: Flagged[];
}

export interface Branch {
  from: string;
  to: string;
}

export interface Brief {
  stale?: StaleLine[];
  refresh_id: string;
  subject_id: string;
  status: Status;
  kind: TaskKind;
  reason: string;
  flagged_by: Author;
  flagged_version: number;
  created_at: string;
  reports?: Report[];
  notes?: TaskNote[];
  findings?: string[];
  section?: TaskSection;
  claimed_by: string;
  lease_ends_at?: string;
  note?: string;
  closed_by?: string;
  closed_at?: string;
  closed_by_version?: number;
  subject_type: Kind;
  subject_title: string;
  node_path: string;
  edited_since_flagged: boolean;
  source?: string;
  file?: string;
  line?: number;
  missing?: boolean;
  claim_token: string;
  subject: Subject;
  flagged_statements?: FlaggedStatement[];
  earlier_verdicts: EarlierVerdict[];
  ai_instructions: string;
  references_checked: boolean;
  unread?: string[];
}

export interface Candidate {
  id: string;
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin?: Origin;
  source?: string;
  line?: number;
  version: number;
  version_id: string;
  archived: boolean;
  updated_at: string;
  warnings?: Warning[];
  why: string;
}

export type Cause = "citation" | "words";

export interface Change {
  cursor: number;
  action: string;
  id: string;
  version?: number;
  refresh_id?: string;
  person: string;
  assistant?: string;
  created_at: string;
}

export interface ChangeList {
  workspace_id: string;
  changes: EntryChange[];
  cursor: number;
}

export interface Changed {
  folder: string;
  changes: EntryChange[];
  incomplete: boolean;
  problem?: Code;
}

export interface ChangesParams {
  after?: number;
  recent?: boolean;
  limit?: number;
}

export interface CheckParams {
  paths?: string[];
  all?: boolean;
  since?: string;
  staged?: boolean;
  files?: boolean;
}

export interface Checked {
  findings: Finding[];
  files_checked: number;
  entries_checked: number;
  possible_not_shown: number;
  documents_checked?: number;
  unchecked: string[];
  review?: Item[];
  default_branch?: string;
}

export interface CitedChange {
  cite: string;
  before: string;
  after: string;
}

export interface CitedChanges {
  statement: Statement;
  changes: CitedChange[];
}

export interface ClaimParams {
  refresh_id: string;
  claimed_by?: string;
  claim_token?: string;
  force?: boolean;
  seen?: Seen;
}

export type Code = "invalid_args" | "not_found" | "duplicate" | "conflict" | "claimed" | "too_large" | "no_workspace" | "busy" | "permission_denied" | "auth_required" | "offline" | "internal";

export type Confidence = "sure" | "possible";

export interface ConsoleLink {
  url: string;
}

export interface ContentEdit {
  op: EditOp;
  find?: string;
  replace?: string;
  text?: string;
  heading?: string;
  body?: string;
}

export interface Context {
  paths: string[];
  entries: Candidate[];
  sections: FileSection[];
  more: Listed[];
  omitted: Counts;
  open_refreshes: number;
  references_checked: boolean;
  unread?: string[];
  note?: string;
}

export interface CopiedEntry {
  versions: Version[];
  origin?: Origin;
}

export interface CopyPage {
  starts_over: boolean;
  next: CopyPosition;
  changes?: Change[];
  entries?: CopiedEntry[];
  tasks?: NumberedTask[];
  tombstones?: Tombstone[];
}

export interface CopyParams {
  after?: CopyPosition;
  limit?: number;
}

export interface CopyPosition {
  cursor?: number;
  end?: number;
  mark?: string;
}

export interface Counts {
  rules: number;
  memories: number;
  skills: number;
}

export interface CreateParams {
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  cites?: string[];
  file?: string;
  allow_duplicate?: boolean;
}

export interface DeleteParams {
  ids: string[];
  kind?: Kind;
  shown?: string[];
  expected_version_id?: string;
  expected_version?: number;
  refresh_id?: string;
  refresh_note?: string;
  claim_token?: string;
  last_report_read?: number;
  force?: boolean;
  seen?: Seen;
}

export interface DestinationParams {
  kind: Kind;
  title?: string;
  node_path: string;
  globs?: string[];
}

export interface Destinations {
  auto: string;
  files: string[];
  store_visible_to: Audience;
  needs_now: boolean;
  default_branch?: string;
}

export interface Dismissal {
  id: string;
  refresh_id?: string;
  must_commit?: boolean;
}

export interface Dismissed {
  folder: string;
  dismissal: Dismissal;
}

export interface Document {
  entry: Entry;
  text: string;
}

export interface EarlierVerdict {
  refresh_id: string;
  status: Status;
  reason: string;
  note?: string;
  closed_by?: string;
  closed_at?: string;
  closed_by_version?: number;
}

export type EditOp = "str_replace" | "append" | "prepend" | "replace_section";

export interface Entry {
  id: string;
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin?: Origin;
  source?: string;
  line?: number;
  version: number;
  version_id: string;
  archived: boolean;
  updated_at: string;
  warnings?: Warning[];
}

export interface EntryChange {
  cursor: number;
  action: string;
  id: string;
  version?: number;
  refresh_id?: string;
  person: string;
  assistant?: string;
  created_at: string;
  kind?: Kind;
  title?: string;
  node_path?: string;
  file?: string;
}

export interface EntryIDs {
  ids: string[];
}

export interface EntryList {
  entries: Entry[];
  sections?: FileSection[];
  next_cursor?: string;
  visible_to?: Audience;
  notes?: string[];
  references_checked: boolean;
  unread?: string[];
}

export interface EntryRef {
  folder: string;
  id: string;
  refresh_id?: string;
  claimed_by?: string;
}

export interface EntryResult {
  id: string;
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin?: Origin;
  source?: string;
  line?: number;
  version: number;
  version_id: string;
  archived: boolean;
  updated_at: string;
  warnings?: Warning[];
  references_checked: boolean;
  unread?: string[];
}

export interface Error {
  code: Code;
  message: string;
}

export interface ErrorBody {
  code: Code;
  message: string;
}

export interface FileRecords {
  entries: Entry[];
  tasks: Task[];
  dismissed: string[];
}

export interface FileSection {
  id: string;
  file: string;
  line: number;
  title: string;
  content?: string;
  part?: boolean;
  kind?: Kind;
  node_path?: string;
  version_id?: string;
  snippet?: string;
  warnings?: Warning[];
}

export interface FilesChanged {
  folder: string;
}

export interface FilesParams {
  files: string[];
}

export interface FindStatementsParams {
  citing?: string;
  only_changed?: boolean;
}

export interface Finding {
  id: string;
  kind: FindingKind;
  confidence: Confidence;
  doubt?: string;
  message: string;
  ref: string;
  line: number;
  column: number;
  text?: string;
  file?: string;
  entry_id?: string;
  entry_title?: string;
  section_id?: string;
  field?: string;
  moved_to?: string;
  removed_in?: string;
  commit_subject?: string;
  commit_date?: string;
  replacement?: string;
  generated_from?: string;
  fix?: FixKind;
  uncommitted?: boolean;
  unmerged?: boolean;
}

export type FindingKind = "path_moved" | "path_deleted" | "anchor_missing" | "scope_empty" | "command_missing" | "version_drift" | "dependency_gone" | "line_moved" | "date_passed" | "symbol_missing" | "name_gone" | "front_matter_ignored" | "duplicate" | "guard_broken";

export interface FindingParams {
  paths?: string[];
  all?: boolean;
  since?: string;
  staged?: boolean;
  files?: boolean;
  id: string;
}

export type FixKind = "archive";

export interface FixPreview {
  texts: FixedText[];
  findings: number;
  waiting_for_merge: number;
  left: number;
  token: string;
}

export interface FixedText {
  file?: string;
  entry_title?: string;
  before: string;
  after: string;
}

export interface FlagParams {
  subject_id?: string;
  subject_type?: Kind;
  file?: string;
  heading?: string;
  line?: number;
  kind?: TaskKind;
  reason: string;
  findings?: string[];
  from_check?: boolean;
  section?: SectionRef;
  location?: Location;
  seen?: Seen;
}

export interface Flagged {
  refresh_id: string;
  subject_id: string;
  status: Status;
  kind: TaskKind;
  reason: string;
  flagged_by: Author;
  flagged_version: number;
  created_at: string;
  reports?: Report[];
  notes?: TaskNote[];
  findings?: string[];
  section?: TaskSection;
  claimed_by: string;
  lease_ends_at?: string;
  note?: string;
  closed_by?: string;
  closed_at?: string;
  closed_by_version?: number;
  subject_type: Kind;
  subject_title: string;
  node_path: string;
  edited_since_flagged: boolean;
  source?: string;
  file?: string;
  line?: number;
  missing?: boolean;
  already_pending: boolean;
  queued?: boolean;
}

export interface FlaggedStatement {
  id: string;
  line: number;
  end_line: number;
  text: string;
}

export interface FolderInfo {
  root: string;
  path: string;
  data_dir: string;
}

export interface FolderParams {
  file?: string;
}

export interface FoundStatement {
  id: string;
  file?: string;
  entry_id?: string;
  line: number;
  end_line: number;
  text: string;
  state: StatementState;
  cites?: string[];
  changed_cites?: string[];
  entry_title?: string;
}

export interface FoundStatements {
  statements: FoundStatement[];
  counts: Tally;
  unchecked: string[];
}

export interface GatherParams {
  paths?: string[];
  intent?: string;
  limit?: number;
  count_flagged?: boolean;
}

export interface Gathered {
  paths: string[];
  entries: Candidate[];
  sections?: Candidate[];
  matching_intent?: string[];
  counts: Counts;
  high_priority_rules: number;
  flagged?: number;
  open_refreshes: number;
  references_checked: boolean;
  unread?: string[];
}

export interface GetEntryParams {
  id: string;
  kind?: Kind;
}

export interface GetRefreshParams {
  refresh_id: string;
}

export interface GivenVerdict {
  id?: string;
  file?: string;
  line?: number;
  verdict: string;
  cites?: string[];
  reason?: string;
}

export interface Handover {
  id: string;
  version_id: string;
  section: SectionRef;
}

export interface Handovers {
  entries: Handover[];
}

export interface Health {
  weeks: Week[];
  waiting: AgeBand[];
}

export interface History {
  current: Entry;
  versions: Version[];
  next_cursor?: string;
  references_checked: boolean;
  unread?: string[];
}

export interface HistoryParams {
  id: string;
  version?: number;
  archived?: boolean;
  cursor?: string;
  limit?: number;
}

export interface ImportItem {
  outcome: Outcome;
  id?: string;
  kind: Kind;
  title: string;
  node_path: string;
  origin?: Origin;
  detail?: string;
}

export interface ImportReport {
  created: number;
  updated: number;
  unchanged: number;
  differs: number;
  skipped: number;
  entries: ImportItem[];
  section_tasks?: number;
}

export interface Invited {
  workspace_id: string;
  name: string;
  email: string;
  role: Role;
  token: string;
}

export interface Issued {
  id: string;
  email: string;
  kind: TokenKind;
  name: string;
  created_at: string;
  expires_at?: string;
  token: string;
}

export interface Item {
  file?: string;
  entry_id?: string;
  entry_title?: string;
  line: number;
  end_line: number;
  message: string;
  cause: Cause;
  statement_id?: string;
  cites?: string[];
  text: string;
}

export interface JoinParams {
  url: string;
  token?: string;
  allow_http?: boolean;
  push?: boolean;
  personal?: boolean;
  dry_run?: boolean;
}

export interface Joined {
  workspace_id: string;
  name: string;
  email: string;
  role: Role;
  url: string;
  pushed?: ImportReport;
  uploads?: Upload[];
  left_out?: Upload[];
  task_uploads?: Upload[];
  local_entries: number;
  unrelated: boolean;
  dry_run: boolean;
}

export type Kind = "memory" | "rule" | "skill";

export interface ListEntriesParams {
  path?: string;
  exact?: boolean;
  kind?: Kind;
  archived?: boolean;
  flagged?: boolean;
  cursor?: string;
  limit?: number;
}

export interface ListNodesParams {
  path?: string;
  depth: number;
  children?: boolean;
  compact?: boolean;
  kind?: Kind;
  flagged?: boolean;
  cursor?: string;
  limit?: number;
}

export interface ListRefreshesParams {
  statuses?: Status[];
  path?: string;
  cursor?: string;
  limit?: number;
}

export interface Listed {
  id: string;
  kind: Kind;
  title: string;
  node_path: string;
  file?: string;
  priority?: Priority;
  description?: string;
  warnings?: Warning[];
  why: string;
}

export interface Load {
  file?: string;
  bytes: number;
}

export interface Location {
  file: string;
  line: number;
  uncommitted?: boolean;
  repository?: string;
}

export interface Match {
  id: string;
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin?: Origin;
  source?: string;
  line?: number;
  version: number;
  version_id: string;
  archived: boolean;
  updated_at: string;
  warnings?: Warning[];
  snippet: string;
}

export interface Member {
  email: string;
  role: Role;
  created_at: string;
}

export interface MemberList {
  members: Member[];
}

export interface MemberParams {
  email: string;
}

export interface Mention {
  file?: string;
  entry_id?: string;
  title: string;
  line: number;
  text: string;
}

export interface Mentions {
  mentions: Mention[];
}

export interface MoveParams {
  ids?: string[];
  to?: string;
  branches?: Branch[];
  kind?: Kind;
  flagged?: boolean;
}

export interface Moved {
  moved: MovedText[];
  visible_to: Audience;
  notes?: string[];
}

export interface MovedText {
  from: Entry;
  to: Entry;
}

export interface NoParams {
}

export interface Node {
  path: string;
  counts: Counts;
  total: number;
  flagged: number;
}

export interface NodeList {
  path: string;
  nodes: Node[];
  next_cursor?: string;
}

export type NoteAction = "agreed" | "released" | "applied" | "rejected";

export interface NumberedTask {
  refresh_id: string;
  subject_id: string;
  status: Status;
  kind: TaskKind;
  reason: string;
  flagged_by: Author;
  flagged_version: number;
  created_at: string;
  reports?: Report[];
  notes?: TaskNote[];
  findings?: string[];
  section?: TaskSection;
  claimed_by: string;
  lease_ends_at?: string;
  note?: string;
  closed_by?: string;
  closed_at?: string;
  closed_by_version?: number;
  number: number;
}

export interface Options {
  watch_files?: boolean;
}

export interface Origin {
  file: string;
  heading: string[];
  occurrence: number;
  hash: string;
  scope_hash?: string;
  detached?: boolean;
}

export type Outcome = "created" | "updated" | "unchanged" | "differs" | "skipped";

export interface Outline {
  sections: OutlinedSection[];
}

export interface OutlinedSection {
  id: string;
  version_id: string;
  line: number;
  end_line: number;
}

export interface Page {
  cursor?: string;
  limit?: number;
}

export interface PermitParams {
  expected_version_id?: string;
  expected_version?: number;
  refresh_id?: string;
  refresh_note?: string;
  claim_token?: string;
  last_report_read?: number;
  force?: boolean;
  seen?: Seen;
}

export interface Permitted {
  held: boolean;
}

export type Priority = "high" | "medium" | "low";

export interface Prompt {
  prompt: string;
}

export interface PromptParams {
  refresh_id?: string;
}

export interface PurgeParams {
  ids: string[];
  confirmed: boolean;
}

export interface Purged {
  purged: string[];
}

export interface ReadDocumentParams {
  id: string;
  version?: number;
  archived?: boolean;
}

export interface Record {
  id: string;
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin?: Origin;
  source?: string;
  line?: number;
  version: number;
  version_id: string;
  archived: boolean;
  updated_at: string;
  warnings?: Warning[];
  versions?: Version[];
  refreshes?: Task[];
  set_aside?: boolean;
}

export interface RecordList {
  records: Record[];
  tombstones?: Tombstone[];
  section_tasks?: Task[];
  next_cursor?: string;
}

export interface RecordsParams {
  records: Record[];
  tombstones?: Tombstone[];
  section_tasks?: Task[];
  push?: boolean;
}

export interface Refresh {
  refresh_id: string;
  subject_id: string;
  status: Status;
  kind: TaskKind;
  reason: string;
  flagged_by: Author;
  flagged_version: number;
  created_at: string;
  reports?: Report[];
  notes?: TaskNote[];
  findings?: string[];
  section?: TaskSection;
  claimed_by: string;
  lease_ends_at?: string;
  note?: string;
  closed_by?: string;
  closed_at?: string;
  closed_by_version?: number;
  subject_type: Kind;
  subject_title: string;
  node_path: string;
  edited_since_flagged: boolean;
  source?: string;
  file?: string;
  line?: number;
  missing?: boolean;
}

export interface RefreshList {
  refreshes: Refresh[];
  total: number;
  path?: string;
  next_cursor?: string;
}

export interface ReopenParams {
  refresh_id: string;
  undone?: boolean;
}

export interface Repair {
  branch?: string;
  hash?: string;
}

export interface Report {
  number: number;
  kind: TaskKind;
  reason: string;
  person: string;
  assistant?: string;
  branch?: string;
  commit?: string;
  version: number;
  created_at: string;
  from_check?: boolean;
  location?: Location;
}

export interface ResolveParams {
  refresh_id: string;
  status: Status;
  note?: string;
  claim_token?: string;
  force?: boolean;
  last_report_read?: number;
  findings?: string[];
  seen?: Seen;
}

export interface Resolved {
  refresh_id: string;
  subject_id: string;
  status: Status;
  kind: TaskKind;
  reason: string;
  flagged_by: Author;
  flagged_version: number;
  created_at: string;
  reports?: Report[];
  notes?: TaskNote[];
  findings?: string[];
  section?: TaskSection;
  claimed_by: string;
  lease_ends_at?: string;
  note?: string;
  closed_by?: string;
  closed_at?: string;
  closed_by_version?: number;
  subject_type: Kind;
  subject_title: string;
  node_path: string;
  edited_since_flagged: boolean;
  source?: string;
  file?: string;
  line?: number;
  missing?: boolean;
  follow_up_refresh_id?: string;
}

export type Role = "viewer" | "member" | "admin" | "owner";

export interface RoleParams {
  email: string;
  role: Role;
  only_new?: boolean;
  expected_role?: Role;
}

export interface SaveDocumentParams {
  id: string;
  text: string;
  expected_version_id?: string;
  expected_version?: number;
  refresh_id?: string;
  refresh_note?: string;
  claim_token?: string;
  last_report_read?: number;
  force?: boolean;
  seen?: Seen;
}

export interface SaveParams {
  uri: string;
  text: string;
}

export interface SearchParams {
  query: string;
  kind?: Kind;
  path?: string;
  partial?: boolean;
  cursor?: string;
  limit?: number;
}

export interface SearchResult {
  entries: Match[];
  sections?: FileSection[];
  near?: Match[];
  path?: string;
  next_cursor?: string;
  references_checked: boolean;
  unread?: string[];
}

export interface SectionRef {
  file: string;
  heading: string[];
  occurrence: number;
  hash: string;
  scope_hash?: string;
  detached?: boolean;
  kind: Kind;
  title: string;
  node_path: string;
}

export interface Seen {
  section?: SectionRef;
  before?: SectionRef;
}

export interface SetAside {
  file: string;
  entries: number;
  section_tasks: number;
  unpurged?: string[];
}

export interface SourceFiles {
  files: string[];
}

export interface Span {
  id: string;
  before: number;
  after: number;
  is_deletion?: boolean;
}

export interface Spans {
  spans: Span[];
}

export interface StaleLine {
  line: number;
  text: string;
  message: string;
  commit_subject?: string;
}

export interface Statement {
  id: string;
  file?: string;
  entry_id?: string;
  line: number;
  end_line: number;
  text: string;
  state: StatementState;
  cites?: string[];
  changed_cites?: string[];
}

export interface StatementParams {
  id: string;
}

export type StatementState = "unverified" | "verified" | "changed" | "advice" | "flagged";

export type Status = "pending" | "in_progress" | "applied" | "rejected" | "superseded";

export interface Subject {
  type: Kind;
  id: string;
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin?: Origin;
  source?: string;
  line?: number;
  version: number;
  version_id: string;
  archived: boolean;
  updated_at: string;
  warnings?: Warning[];
  body: string;
  part?: boolean;
}

export interface Summary {
  files: number;
  sections: number;
  entries: number;
  sure_findings: number;
  possible_findings: number;
  unchecked: string[];
  open_tasks: number;
  claimed_tasks: number;
  oldest_task_days: number;
  statements: Tally;
  always_on: Load[];
  always_on_bytes: number;
  undelivered: Undelivered[];
  active_days: number;
  set_aside?: SetAside[];
}

export interface Survey {
  checked: boolean;
  findings: Finding[];
  broken_guards: Finding[];
  changed: FoundStatement[];
  statements: Tally;
  unchecked: string[];
  elsewhere?: string;
}

export interface SurveyParams {
  is_shown?: boolean;
}

export interface Takeover {
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin: Origin;
  entry_id?: string;
  refresh_id?: string;
}

export interface Takeovers {
  sections: Takeover[];
}

export interface Tally {
  total: number;
  verified: number;
  changed: number;
  unverified: number;
  advice: number;
  flagged: number;
}

export interface Task {
  refresh_id: string;
  subject_id: string;
  status: Status;
  kind: TaskKind;
  reason: string;
  flagged_by: Author;
  flagged_version: number;
  created_at: string;
  reports?: Report[];
  notes?: TaskNote[];
  findings?: string[];
  section?: TaskSection;
  claimed_by: string;
  lease_ends_at?: string;
  note?: string;
  closed_by?: string;
  closed_at?: string;
  closed_by_version?: number;
}

export type TaskKind = "drift" | "contradicts_code" | "duplicate" | "too_narrow" | "unclear";

export interface TaskNote {
  action: NoteAction;
  text?: string;
  by: string;
  created_at: string;
}

export interface TaskSection {
  file: string;
  heading: string[];
  occurrence: number;
  hash: string;
  scope_hash?: string;
  detached?: boolean;
  kind: Kind;
  title: string;
  node_path: string;
  claimed?: Origin;
  repair?: Repair;
  renamed?: SectionRef;
}

export interface Team {
  workspace_id: string;
  name: string;
  email: string;
  role: Role;
}

export interface TeamStatus {
  url?: string;
  name?: string;
  email?: string;
  offered?: string;
  copied_at?: string;
  queued_flags?: number;
  set_aside?: SetAside[];
}

export interface ToFileParams {
  ids: string[];
  file: string;
  now?: boolean;
}

export interface ToStoreParams {
  ids?: string[];
  files?: string[];
}

export interface Token {
  id: string;
  email: string;
  kind: TokenKind;
  name: string;
  created_at: string;
  expires_at?: string;
}

export interface TokenID {
  id: string;
}

export type TokenKind = "personal" | "assistant" | "link" | "session";

export interface TokenList {
  tokens: Token[];
}

export interface TokenParams {
  name: string;
  assistant?: boolean;
}

export interface Tombstone {
  id: string;
  origin_key?: string;
  purged_at: string;
}

export interface Undelivered {
  id: string;
  kind: Kind;
  title: string;
  node_path: string;
  file?: string;
  priority?: Priority;
  description?: string;
  warnings?: Warning[];
  line?: number;
}

export interface Undone {
  undone: number;
  kept: ImportItem[];
}

export interface UpdateParams {
  id: string;
  kind?: Kind;
  title?: string;
  content?: string;
  content_edit?: ContentEdit;
  node_path?: string;
  globs?: string[];
  related_paths?: string[];
  activation?: Activation;
  priority?: Priority;
  description?: string;
  restore?: boolean;
  cites?: string[];
  revert_to?: number;
  allow_duplicate?: boolean;
  expected_version_id?: string;
  expected_version?: number;
  refresh_id?: string;
  refresh_note?: string;
  claim_token?: string;
  last_report_read?: number;
  force?: boolean;
  seen?: Seen;
}

export interface Upload {
  id: string;
  kind: Kind;
  title: string;
  file?: string;
  archived?: boolean;
}

export interface VerdictResult {
  id?: string;
  place?: string;
  state?: string;
  cites?: string[];
  refresh_id?: string;
  error?: Error;
}

export interface Verified {
  results: VerdictResult[];
  refused: number;
  progress: string;
}

export interface VerifyParams {
  verdicts: GivenVerdict[];
}

export interface Version {
  id: string;
  version: number;
  version_id: string;
  action: Action;
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin?: Origin;
  archived: boolean;
  person: string;
  assistant?: string;
  branch?: string;
  commit?: string;
  refresh_id?: string;
  reverted_to?: number;
  committed?: boolean;
  created_at: string;
}

export interface Warning {
  message: string;
  refresh_id?: string;
  applied_refresh_id?: string;
}

export interface Week {
  start: string;
  opened: number;
  closed: number;
}

export interface WriteResult {
  id: string;
  kind: Kind;
  title: string;
  content?: string;
  node_path: string;
  globs: string[];
  related_paths: string[];
  activation: Activation;
  priority?: Priority;
  description?: string;
  origin?: Origin;
  source?: string;
  line?: number;
  version: number;
  version_id: string;
  archived: boolean;
  updated_at: string;
  warnings?: Warning[];
  references_checked: boolean;
  unread?: string[];
  changed: boolean;
  visible_to: Audience;
  notes?: string[];
  refresh_resolved: boolean;
  follow_up_refresh_id?: string;
}
