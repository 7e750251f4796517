import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { plain } from "./notify";
import type { SecretAnswer, SecretRequest } from "./protocol";
import type { Runs } from "./runs";

/** A workspace's permission to read one secret. It is void once the secret is forgotten, since the stamps then differ. */
interface Grant {
  stamp: string;
  fromEnvironment: boolean;
}

const prefix = "secret:";

/** Values live in SecretStorage, shared by all workspaces; each workspace holds its own grants. */
export class Secrets {
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly runs: Runs,
  ) {}

  async provide(request: SecretRequest, token: vscode.CancellationToken): Promise<SecretAnswer | null> {
    const { secrets, globalState, workspaceState } = this.context;
    const key = prefix + request.name;
    const stored = await secrets.get(key);
    const grant = workspaceState.get<Grant>(key);
    if (grant && !request.rejected && grant.stamp === globalState.get(key)) {
      if (grant.fromEnvironment && request.inEnvironment) return { fromEnvironment: true };
      if (!grant.fromEnvironment && stored) return { value: stored };
    }

    const answer = await this.runs.ask({ kind: "secret", request, stored: !!stored }, token);
    if (!answer) return null;
    if ("useStored" in answer) {
      // The value may have been forgotten or replaced while the question was open.
      const value = await secrets.get(key);
      if (!value) return this.provide(request, token);
      await this.grant(key, false);
      return { value };
    }
    if (answer.value) await secrets.store(key, answer.value);
    await this.grant(key, !!answer.fromEnvironment);
    return answer;
  }

  /** The values that this workspace has been granted, which the server masks even before a run asks for them. */
  async grantedValues(): Promise<string[]> {
    const { secrets, globalState, workspaceState } = this.context;
    const values = [];
    for (const key of workspaceState.keys().filter((key) => key.startsWith(prefix))) {
      const grant = workspaceState.get<Grant>(key);
      if (!grant || grant.stamp !== globalState.get(key)) continue;
      values.push(grant.fromEnvironment ? process.env[key.slice(prefix.length)] : await secrets.get(key));
    }
    return values.filter((value) => value !== undefined);
  }

  private async grant(key: string, fromEnvironment: boolean): Promise<void> {
    const { globalState, workspaceState } = this.context;
    const stamp = globalState.get<string>(key) ?? randomUUID();
    await globalState.update(key, stamp);
    await workspaceState.update(key, { stamp, fromEnvironment } satisfies Grant);
  }

  async forget(): Promise<void> {
    const { secrets, globalState, workspaceState } = this.context;
    const items = globalState
      .keys()
      .filter((key) => key.startsWith(prefix))
      .map((key) => ({ key, label: key.slice(prefix.length), picked: true }));
    if (items.length === 0) {
      void vscode.window.showInformationMessage("No secrets are stored or granted.");
      return;
    }
    const chosen = await vscode.window.showQuickPick(items, { canPickMany: true, title: "Forget these secrets, in every workspace" });
    if (!chosen?.length) return;
    for (const { key } of chosen) {
      await secrets.delete(key);
      await globalState.update(key, undefined);
      await workspaceState.update(key, undefined);
    }
    void vscode.window.showInformationMessage(plain(`Forgot ${chosen.map(({ label }) => label).join(", ")}.`));
  }
}
