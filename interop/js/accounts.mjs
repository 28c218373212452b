// The task and the tools that every JavaScript program shares.
import { z } from "zod";

export const question = "Close account 7.";
export const account = z.object({ id: z.number() });

/** @returns {Promise<string>} */
export async function lookupAccount() {
  return "Owned by Ada.";
}

/** @returns {Promise<string>} */
export async function deleteAccount() {
  throw new Error("The account is locked.");
}

/** The tools, for programs that give the model a failure as plain text. */
export const tools = [
  { name: "lookup_account", description: "Finds an account.", run: lookupAccount },
  { name: "delete_account", description: "Deletes an account.", run: () => deleteAccount().catch(String) },
];
