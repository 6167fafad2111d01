openapi: 3.1.0
info:
  title: stonegame
  version: 1.2.0
  summary: Solves Stone Game III exactly.
  description: |
    Alice and Bob take turns, Alice first, taking 1, 2 or 3 piles from the front of a row. Values
    may be negative. Both play optimally, and the higher total wins.

    Bodies are read as UTF-8 JSON whatever their `Content-Type`. Member names match in any letter
    case, and an unknown or repeated member is refused. All arithmetic is exact in 64 bits, but
    JavaScript's `JSON.parse` rounds numbers beyond 2^53. Every POST is safe to retry.

    Each GET route also takes HEAD. The two health routes answer OPTIONS as they do GET, and the
    POST routes answer it with 204 and `Allow`, for a browser's preflight.
servers:
  - url: .
    description: The server that served this document.
security: []
tags:
  - name: games
    description: Solving.
  - name: service
    description: Probes, metrics and built-in documents.

paths:
  /solve:
    post:
      operationId: solve
      tags: [games]
      summary: Solve one game
      parameters:
        - $ref: "#/components/parameters/RequestId"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Game" }
            examples:
              winner:
                value: { stoneValue: [1, 2, 3, 7] }
              bare:
                value: [-1, -2, -3]
              named:
                value: { id: case-17, stoneValue: [5] }
              explained:
                value:
                  stoneValue: [1, 2, 3, 7]
                  includeDp: true
                  includeMoves: true
                  includeOpenings: true
      responses:
        "200":
          description: The result of optimal play.
          headers:
            X-Request-ID: { $ref: "#/components/headers/RequestId" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Answer" }
              examples:
                winner:
                  value: { winner: Bob, scoreDifference: -1, scores: { alice: 6, bob: 7 } }
                bare:
                  value: { winner: Tie, scoreDifference: 0, scores: { alice: -3, bob: -3 } }
                named:
                  value:
                    id: case-17
                    winner: Alice
                    scoreDifference: 5
                    scores: { alice: 5, bob: 0 }
                explained:
                  value:
                    winner: Bob
                    scoreDifference: -1
                    scores: { alice: 6, bob: 7 }
                    dp: [-1, 12, 10, 7, 0]
                    moves: [3, 1]
                    openings:
                      - { take: 1, scoreDifference: -11 }
                      - { take: 2, scoreDifference: -7 }
                      - { take: 3, scoreDifference: -1 }
        "400": { $ref: "#/components/responses/BadRequest" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Overloaded" }
        default: { $ref: "#/components/responses/OtherProblem" }
  /solve/batch:
    post:
      operationId: solveBatch
      tags: [games]
      summary: Solve many games
      description: One bad game refuses the whole request, and the problem's `pointer` names it.
      parameters:
        - $ref: "#/components/parameters/RequestId"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Batch" }
            examples:
              two:
                value:
                  games:
                    - [1, 2, 3, 6]
                    - { stoneValue: [1, 2, 3, -9], includeMoves: true }
              bare:
                value: [[1, 2, 3, 6]]
      responses:
        "200":
          description: An answer for each game, in the same order.
          headers:
            X-Request-ID: { $ref: "#/components/headers/RequestId" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/BatchAnswer" }
              examples:
                two:
                  value:
                    results:
                      - { winner: Tie, scoreDifference: 0, scores: { alice: 6, bob: 6 } }
                      - winner: Alice
                        scoreDifference: 15
                        scores: { alice: 6, bob: -9 }
                        moves: [3, 1]
                bare:
                  value:
                    results:
                      - { winner: Tie, scoreDifference: 0, scores: { alice: 6, bob: 6 } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Overloaded" }
        default: { $ref: "#/components/responses/OtherProblem" }
  /solve/lines:
    post:
      operationId: solveLines
      tags: [games]
      summary: Solve a file of games
      description: >-
        Each line that is not blank is a `Game`, and gives one line: its `Answer`, or its `Problem`
        with a `line`. A line break always ends a game. Up to 1,000,000 games. If the first 1,000
        games are all refused, the request gets 400 with the first one's problem.
      parameters:
        - $ref: "#/components/parameters/RequestId"
      requestBody:
        content:
          application/x-ndjson:
            schema: { type: string }
            examples:
              one-bad:
                value: |
                  [1,2,3,7]
                  [1,2.5]
      responses:
        "200":
          description: An answer or a problem for each game, in the same order.
          headers:
            X-Request-ID: { $ref: "#/components/headers/RequestId" }
            X-Refused-Games:
              description: How many of the lines are problems.
              schema: { type: integer }
          content:
            application/x-ndjson:
              schema: { type: string }
              examples:
                one-bad:
                  value: |
                    {"winner":"Bob","scoreDifference":-1,"scores":{"alice":6,"bob":7}}
                    {"status":400,"title":"Bad Request","code":"invalid_stone","detail":"stoneValue[1] is 2.5; a stone must be a whole number","pointer":"/1","line":2}
        "400": { $ref: "#/components/responses/BadRequest" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Overloaded" }
        default: { $ref: "#/components/responses/OtherProblem" }
  /healthz:
    get:
      operationId: getHealth
      tags: [service]
      summary: The process is serving
      description: For liveness probes. It stays 200 during shutdown.
      responses:
        "200":
          description: The process is serving.
          headers:
            X-Request-ID: { $ref: "#/components/headers/RequestId" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Health" }
              example: { status: ok }
        default: { $ref: "#/components/responses/OtherProblem" }
  /readyz:
    get:
      operationId: getReadiness
      tags: [service]
      summary: The server wants new requests
      description: For readiness probes and load balancers.
      responses:
        "200":
          description: The server wants new requests.
          headers:
            X-Request-ID: { $ref: "#/components/headers/RequestId" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Health" }
              example: { status: ok }
        "503": { $ref: "#/components/responses/ShuttingDown" }
        default: { $ref: "#/components/responses/OtherProblem" }
  /metrics:
    get:
      operationId: getMetrics
      tags: [service]
      summary: Prometheus metrics
      description: In text format 0.0.4.
      responses:
        "200":
          description: Prometheus metrics.
          headers:
            X-Request-ID: { $ref: "#/components/headers/RequestId" }
          content:
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/OtherProblem" }
  /openapi.yaml:
    get:
      operationId: getSpec
      tags: [service]
      summary: This document
      description: As built into the binary.
      responses:
        "200":
          description: This document.
          headers:
            X-Request-ID: { $ref: "#/components/headers/RequestId" }
          content:
            application/yaml:
              schema: { type: string }
        default: { $ref: "#/components/responses/OtherProblem" }
  /:
    get:
      operationId: getPage
      tags: [service]
      summary: The walkthrough page
      description: Explains the answer for any row, step by step.
      responses:
        "200":
          description: The walkthrough page.
          headers:
            X-Request-ID: { $ref: "#/components/headers/RequestId" }
          content:
            text/html:
              schema: { type: string }
        default: { $ref: "#/components/responses/OtherProblem" }

components:
  parameters:
    RequestId:
      name: X-Request-ID
      in: header
      description: >-
        Kept if it is 1 to 128 visible ASCII characters with no double quote or backslash, and
        otherwise replaced.
      schema: { type: string }
  headers:
    RequestId:
      description: The caller's request id, or a new one.
      schema: { type: string }

  schemas:
    Row:
      description: >-
        The piles, front first. Any JSON number that is exactly whole will do, such as `3.0` or
        `1e3`. The absolute values must sum to at most 2^63 - 1. An empty row is a tie.
      type: array
      items: { type: integer, format: int64 }
    Id:
      description: >-
        The caller's name for a game, of up to 128 bytes as written, quotes aside. It need not be
        unique, and comes back byte for byte.
      type: [string, number]
    GameWithOptions:
      description: An option that is absent or null is off.
      type: object
      required: [stoneValue]
      additionalProperties: false
      properties:
        stoneValue: { $ref: "#/components/schemas/Row" }
        id:
          oneOf:
            - $ref: "#/components/schemas/Id"
            - type: "null"
        includeDp:
          description: Adds `dp` to the answer.
          type: [boolean, "null"]
        includeMoves:
          description: Adds `moves` to the answer.
          type: [boolean, "null"]
        includeOpenings:
          description: Adds `openings` to the answer.
          type: [boolean, "null"]
    Game:
      description: A row with options, or a bare row.
      oneOf:
        - $ref: "#/components/schemas/GameWithOptions"
        - $ref: "#/components/schemas/Row"
    Games:
      type: array
      maxItems: 1000000
      items: { $ref: "#/components/schemas/Game" }
    Batch:
      description: An object with the games, or a bare array of them.
      oneOf:
        - $ref: "#/components/schemas/BatchObject"
        - $ref: "#/components/schemas/Games"
    BatchObject:
      type: object
      required: [games]
      additionalProperties: false
      properties:
        games: { $ref: "#/components/schemas/Games" }
    Take:
      description: A number of piles taken in one turn.
      type: integer
      minimum: 1
      maximum: 3
    Opening:
      type: object
      required: [take, scoreDifference]
      properties:
        take: { $ref: "#/components/schemas/Take" }
        scoreDifference:
          description: Alice's score minus Bob's if she opens so, and both then play optimally.
          type: integer
          format: int64
    Answer:
      type: object
      required: [winner, scoreDifference, scores]
      properties:
        id: { $ref: "#/components/schemas/Id" }
        winner:
          type: string
          enum: [Alice, Bob, Tie]
        scoreDifference:
          description: Alice's score minus Bob's, which is dp[0].
          type: integer
          format: int64
        scores:
          type: object
          required: [alice, bob]
          properties:
            alice: { type: integer, format: int64 }
            bob: { type: integer, format: int64 }
        dp:
          description: For each pile, the lead of the player who moves there; then a final 0.
          type: array
          minItems: 1
          items: { type: integer, format: int64 }
        moves:
          description: One optimal game, Alice first. Of equally good moves, the smallest.
          type: array
          items: { $ref: "#/components/schemas/Take" }
        openings:
          description: Each legal first move, by rising `take`.
          type: array
          maxItems: 3
          items: { $ref: "#/components/schemas/Opening" }
    BatchAnswer:
      type: object
      required: [results]
      properties:
        results:
          type: array
          items: { $ref: "#/components/schemas/Answer" }
    Health:
      type: object
      required: [status]
      properties:
        status: { type: string, const: ok }
    Problem:
      description: >-
        An RFC 9457 problem about the first fault found. One about a game has that game's `id`, if
        the id came before the fault.
      type: object
      required: [status, title, code, detail]
      properties:
        id: { $ref: "#/components/schemas/Id" }
        status: { type: integer }
        title: { type: string }
        code:
          description: Stable, for programs.
          type: string
          enum:
            - malformed_json
            - invalid_request
            - invalid_stone
            - out_of_range
            - not_found
            - method_not_allowed
            - too_large
            - unsupported_encoding
            - overloaded
            - shutting_down
        detail:
          description: The cause and the mend, for people. Its wording may change.
          type: string
        pointer:
          description: An RFC 6901 pointer to the bad value, in the body as sent.
          type: string
        offset:
          description: How many bytes of the body, or of its line, come before the bad text.
          type: integer
          format: int64
        line:
          description: In `/solve/lines`, the line's number, from 1 and counting blank lines.
          type: integer

  responses:
    BadRequest:
      description: The body is not JSON, has the wrong shape, or holds a bad stone.
      headers:
        X-Request-ID: { $ref: "#/components/headers/RequestId" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            invalid_stone:
              value:
                status: 400
                title: Bad Request
                code: invalid_stone
                detail: stoneValue[3] is 12.5; a stone must be a whole number
                pointer: /stoneValue/3
            malformed_json:
              value:
                status: 400
                title: Bad Request
                code: malformed_json
                detail: a trailing comma comes before ]; remove it
                offset: 5
    TooLarge:
      description: Over the limit on bytes or games, or too large ever to fit the memory budget.
      headers:
        X-Request-ID: { $ref: "#/components/headers/RequestId" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            too_large:
              value:
                status: 413
                title: Content Too Large
                code: too_large
                detail: a request holds at most 1000000 games; split it
                pointer: /games
    UnsupportedEncoding:
      description: The body is compressed, or is a form upload.
      headers:
        X-Request-ID: { $ref: "#/components/headers/RequestId" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            unsupported_encoding:
              value:
                status: 415
                title: Unsupported Media Type
                code: unsupported_encoding
                detail: >-
                  Content-Encoding "gzip" is not supported; drop the header, and send the body
                  uncompressed
    Overloaded:
      description: Other requests hold the memory budget, or all room to wait in. It is safe to try again.
      headers:
        X-Request-ID: { $ref: "#/components/headers/RequestId" }
        Retry-After:
          description: Seconds to wait.
          schema: { type: integer }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            overloaded:
              value:
                status: 503
                title: Service Unavailable
                code: overloaded
                detail: other requests hold the memory that this one needs; try again shortly
    ShuttingDown:
      description: The server is draining.
      headers:
        X-Request-ID: { $ref: "#/components/headers/RequestId" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            shutting_down:
              value:
                status: 503
                title: Service Unavailable
                code: shutting_down
                detail: this server is shutting down; send new requests to another
    OtherProblem:
      description: Any other refusal, such as a 404, or a 405 with an `Allow` header.
      headers:
        X-Request-ID: { $ref: "#/components/headers/RequestId" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            method_not_allowed:
              value:
                status: 405
                title: Method Not Allowed
                code: method_not_allowed
                detail: this route takes only POST, OPTIONS
