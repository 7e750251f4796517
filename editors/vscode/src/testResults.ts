import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import type { FileCoverage, TestFailure, TestReport, TestResult } from "./protocol";

/** Puts the server's reports into VS Code's test runs. */
export class TestResults {
  private readonly details = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();

  /** `shown` are the cases that have a result already, whose messages must not be added twice. */
  show(run: vscode.TestRun, cases: vscode.TestItem[], shown: Set<vscode.TestItem>, { results, problems, coverage, summary }: TestReport): void {
    const keyOf = (uri: string, name: string) => `${vscode.Uri.parse(uri).toString()} ${name}`;
    // Of two cases with one name, one that fails is shown.
    const byCase = new Map(results.toSorted((a, b) => a.failures.length - b.failures.length).map((result) => [keyOf(result.uri, result.name), result]));
    const obstacles = problems.map(messageOf);
    for (const item of cases) {
      const result = byCase.get(keyOf(item.parent?.id ?? "", item.id));
      const ofFile = obstacles.filter(({ location }) => location?.uri.toString() === item.parent?.id);
      if (ofFile.length > 0) run.errored(item, ofFile);
      else if (!result) run.skipped(item);
      else if (!shown.has(item)) showResult(run, item, result);
    }
    for (const file of coverage) run.addCoverage(this.coverageOf(file));
    run.appendOutput(`${summary}\r\n`);
  }

  detailsOf(file: vscode.FileCoverage): vscode.StatementCoverage[] {
    return this.details.get(file) ?? [];
  }

  /** A node is a statement, and each wire that leaves it a branch. */
  private coverageOf({ uri, nodes }: FileCoverage): vscode.FileCoverage {
    const statements = nodes.map(({ range, visits, wires }) => {
      const branches = wires.map((wire) => new vscode.BranchCoverage(wire.carried, rangeOf(wire.range), wire.name));
      return new vscode.StatementCoverage(visits, rangeOf(range), branches);
    });
    const file = vscode.FileCoverage.fromDetails(vscode.Uri.parse(uri), statements);
    this.details.set(file, statements);
    return file;
  }
}

export function showResult(run: vscode.TestRun, item: vscode.TestItem, { failures, seconds }: TestResult): void {
  if (failures.length > 0) run.failed(item, failures.map(messageOf), seconds * 1000);
  else run.passed(item, seconds * 1000);
}

function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

function messageOf({ message, expected, actual, location }: TestFailure): vscode.TestMessage {
  // VS Code shows only the first line beside the code, and above a comparison.
  const shown = expected && actual ? vscode.TestMessage.diff(message.replace(/\n\s*/g, " "), expected, actual) : new vscode.TestMessage(message);
  shown.location = new vscode.Location(vscode.Uri.parse(location.uri), rangeOf(location.range));
  return shown;
}
