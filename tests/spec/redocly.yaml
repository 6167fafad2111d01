extends: [recommended-strict]
rules:
  info-license: off # the owner has not chosen one
  operation-4xx-response: off # the GET routes cover them with `default`
