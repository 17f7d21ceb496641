import { type AnyDesc, create, type DescFile } from "@bufbuild/protobuf";
import { type FileDescriptorProto, SourceCodeInfoSchema } from "@bufbuild/protobuf/wkt";
import { commentOf } from "../../api/describe/catalog.js";

type Element = Exclude<AnyDesc, DescFile>;

/** A file's descriptor with its comments put back, so that `grpcurl describe` shows them. */
export function withComments(file: DescFile): FileDescriptorProto {
  const location: { path: number[]; span: number[]; leadingComments: string }[] = [];
  // A path is the field numbers and list places that lead to an element in descriptor.proto's messages.
  const visit = (elements: readonly Element[], above: number[], protos: readonly object[]): void => {
    for (const element of elements) {
      const path = [...above, protos.indexOf(element.proto)];
      const comment = commentOf(element);
      location.push({
        path,
        span: [location.length, 0, 0],
        leadingComments: comment && ` ${comment.replaceAll("\n", "\n ")}\n`,
      });
      if (element.kind === "service") visit(element.methods, [...path, 2], element.proto.method);
      if (element.kind === "enum") visit(element.values, [...path, 2], element.proto.value);
      if (element.kind !== "message") continue;
      visit(element.nestedEnums, [...path, 4], element.proto.enumType);
      visit(element.nestedMessages, [...path, 3], element.proto.nestedType);
      visit(element.fields, [...path, 2], element.proto.field);
    }
  };
  if (!file.proto.package.startsWith("worldmon.")) return file.proto;
  visit(file.services, [6], file.proto.service);
  visit(file.messages, [4], file.proto.messageType);
  visit(file.enums, [5], file.proto.enumType);
  return { ...file.proto, sourceCodeInfo: create(SourceCodeInfoSchema, { location }) };
}
