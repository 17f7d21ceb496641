import { type DescFile, type DescService, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { nestedTypes, qualifiedName } from "@bufbuild/protobuf/reflect";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { Code } from "@connectrpc/connect";
import type {
  ServerReflectionRequest,
  ServerReflectionResponseSchema,
} from "../../../gen/grpc/reflection/v1/reflection_pb.js";
import { perDescriptor } from "../../api/fields.js";
import { quoted } from "../../base/errors.js";
import { withComments } from "./source-comments.js";

type Reflected = NonNullable<MessageInitShape<typeof ServerReflectionResponseSchema>["messageResponse"]>;

/** Answers the questions of gRPC server reflection about some services, and all that they import. */
export class Reflection {
  readonly #files: DescFile[];
  readonly #fileOfSymbol = new Map<string, DescFile>();

  constructor(private readonly services: readonly DescService[]) {
    this.#files = withImports(services.map(({ file }) => file));
    for (const file of this.#files) {
      for (const type of nestedTypes(file)) {
        const members =
          type.kind === "service"
            ? type.methods
            : type.kind === "message"
              ? type.fields
              : type.kind === "enum"
                ? type.values
                : [];
        for (const symbol of [type, ...members]) this.#fileOfSymbol.set(qualifiedName(symbol), file);
      }
    }
  }

  answer({ messageRequest: question }: ServerReflectionRequest): Reflected {
    switch (question.case) {
      case "listServices":
        return {
          case: "listServicesResponse",
          value: { service: this.services.map(({ typeName }) => ({ name: typeName })) },
        };
      case "fileByFilename":
        return fileAnswer(
          this.#files.find(({ proto }) => proto.name === question.value),
          question.value,
        );
      case "fileContainingSymbol":
        return fileAnswer(this.#fileOfSymbol.get(question.value), question.value);
      case "fileContainingExtension": {
        const { containingType, extensionNumber } = question.value;
        const extension = this.#extensionsOf(containingType).find(({ number }) => number === extensionNumber);
        return fileAnswer(extension?.file, `${containingType} extension ${extensionNumber}`);
      }
      case "allExtensionNumbersOfType": {
        if (!this.#fileOfSymbol.has(question.value)) return fileAnswer(undefined, question.value);
        const extensionNumber = this.#extensionsOf(question.value).map(({ number }) => number);
        return { case: "allExtensionNumbersResponse", value: { baseTypeName: question.value, extensionNumber } };
      }
      default:
        return {
          case: "errorResponse",
          value: { errorCode: Code.InvalidArgument, errorMessage: "The request asks nothing." },
        };
    }
  }

  #extensionsOf(typeName: string): DescFile["extensions"] {
    return this.#files.flatMap((file) => file.extensions).filter(({ extendee }) => extendee.typeName === typeName);
  }
}

function withImports(files: readonly DescFile[]): DescFile[] {
  return [...new Set(files.flatMap((file) => [file, ...withImports(file.dependencies)]))];
}

const bytesOf = perDescriptor((file: DescFile) => toBinary(FileDescriptorProtoSchema, withComments(file)));

function fileAnswer(file: DescFile | undefined, asked: string): Reflected {
  if (file) return { case: "fileDescriptorResponse", value: { fileDescriptorProto: withImports([file]).map(bytesOf) } };
  return {
    case: "errorResponse",
    value: { errorCode: Code.NotFound, errorMessage: `There is no ${quoted(asked, 120)}.` },
  };
}
