import { describe } from "vitest";
import { testTokens } from "./data/tokens.ts";
import { sharedCompany } from "./support/shared-company.ts";

const company = sharedCompany();

describe("tokens", () => testTokens(company));
