import { startMailStandIn } from "@agent-os/local";
import { afterAll, describe } from "vitest";
import { testErasure } from "./data/erasure.ts";
import { testPruning } from "./data/pruning.ts";
import { testTokens } from "./data/tokens.ts";
import { sharedCompany } from "./support/shared-company.ts";

const mail = await startMailStandIn();
const company = sharedCompany({ settings: mail.settings });
afterAll(mail.close);

describe("tokens", () => testTokens(company));
describe("erasure", () => testErasure(company, mail));
describe("pruning", () => testPruning(company));
