import swagger from "@fastify/swagger";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import { API_PATH } from "../../../../companion/limits.ts";
import * as schemas from "../../../../companion/schemas.ts";
import type { Api } from "./api-context.ts";
import { PROBLEM_TYPE } from "./problems.ts";

const refusal = { description: "A refusal.", content: { [PROBLEM_TYPE]: { schema: schemas.problem } } };

/** Serves the OpenAPI document of the routes that are added after this. */
export async function describeApi(api: Api, title: string): Promise<void> {
  await api.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: `${title} companion API`, version: "1" },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: [{ token: [] }],
    },
    transform(document) {
      const { schema, route, url } = document;
      const body = route.config?.documentedBody ?? schema?.body;
      const response = { ...(schema?.response as object), default: refusal };
      const hide = schema?.hide || !url.includes(API_PATH);
      return jsonSchemaTransform({ ...document, schema: { ...schema, body, response, hide } });
    },
  });
  api.get("/openapi.json", { schema: { hide: true, security: [] } }, () => api.swagger());
}
