import { lazy, type ReactNode } from "react";
import { Route, Routes } from "react-router";
import { BuildPage } from "../builds/build-page.js";
import { BuildsPage } from "../builds/builds-page.js";
import { DiffPage } from "../builds/diff-page.js";
import { ActionPage } from "../editorial/action-page.js";
import { AuditPage } from "../editorial/audit-page.js";
import { RulesPage } from "../editorial/rules-page.js";
import { EditorsOnly } from "../editorial/sign-in.js";
import { EntityPage } from "../entities/entity-page.js";
import { SearchPage } from "../entities/search-page.js";
import { MapPage } from "../map/map-page.js";
import { NotFound } from "../ui/page.js";
import { RecommendationPage } from "../why/recommendation-page.js";
import { WorkbenchPage } from "../workbench/workbench-page.js";
import { HomePage } from "./home-page.js";
import { Shell } from "./shell.js";

// The plotting library is as large as all the rest, and only this page needs it.
const LinkPage = lazy(async () => ({ default: (await import("../why/link-page.js")).LinkPage }));

export function Pages(): ReactNode {
  return (
    <Routes>
      <Route element={<Shell />}>
        <Route index element={<HomePage />} />
        <Route path="search" element={<SearchPage />} />
        <Route path="entity/:id" element={<EntityPage />} />
        <Route path="why" element={<LinkPage />} />
        <Route path="why/recommendation" element={<RecommendationPage />} />
        <Route path="map" element={<MapPage />} />
        <Route path="workbench" element={<WorkbenchPage />} />
        <Route path="editorial" element={<EditorsOnly />}>
          <Route index element={<RulesPage />} />
          <Route path="audit" element={<AuditPage />} />
          <Route path=":action" element={<ActionPage />} />
        </Route>
        <Route path="builds" element={<BuildsPage />} />
        <Route path="builds/diff" element={<DiffPage />} />
        <Route path="builds/:id" element={<BuildPage />} />
        <Route path="*" element={<NotFound>The console has no page at this address.</NotFound>} />
      </Route>
    </Routes>
  );
}
